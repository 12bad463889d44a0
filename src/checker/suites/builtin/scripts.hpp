// What the suite's trials share in building their scripts.
#pragma once

#include "harness/script_trial.hpp"

namespace clvet::builtin_suite {

// A kernel whose source is made at run time. The trial keeps the text.
Term generated_kernel(ScriptTrial& trial, std::string source, const std::string& options,
                      const std::string& name);

const Block& uint_argument(ScriptTrial& trial, const std::string& name, std::size_t value);

Array array_of(const ScalarType& type, std::span<const std::uint64_t> bits);

// "#define NAME ..." with a line for each of `lines`.
std::string macro(std::string_view name, const Strings& lines);

// The largest work-group of at most `wanted` work-items that the device allows, in one dimension.
std::size_t fitting_group_size(const Device& device, std::size_t wanted);

}  // namespace clvet::builtin_suite
