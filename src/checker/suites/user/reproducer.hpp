#pragma once

#include "suites/user/promises.hpp"

namespace clvet::user_suite {

// A C program that shows the breach. With none, it makes the case's launches, for a kernel that
// does not build, crashes or hangs. Empty if the inputs are too large to write out.
std::string write_reproducer(const LaunchSet& launches, const std::optional<Violation>& violation);

}  // namespace clvet::user_suite
