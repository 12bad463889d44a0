// Reads the tables [arguments], [structs] and [tolerance] of a test file.
#pragma once

#include "suites/user/table.hpp"

namespace clvet::user_suite {

// The fields of a structure follow it, each as an argument of its own. Both throw UsageError.
std::vector<Argument> read_arguments(const Node& root);
// Returns the place of the argument that has this name, which is not a field's.
std::size_t find_argument(const std::vector<Argument>& arguments, const Text& name);
// A list such as [[0, 16], [48, 64]].
std::vector<std::array<Text, 2>> read_ranges(const Node& node);

}  // namespace clvet::user_suite
