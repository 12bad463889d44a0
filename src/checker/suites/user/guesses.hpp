// Guesses, from a kernel's text, at how it is launched and what it does with each argument.
#pragma once

#include "suites/user/kernel_parser.hpp"

namespace clvet::user_suite {

struct Dimension {
  std::string name;         // of the test file's axis
  std::string argument;     // the one that gives its extent, if any does
  bool is_guarded = false;  // the kernel compares its id with that, so may get more work-items
  std::string local;        // empty if the kernel takes no notice of its group
};

std::vector<Dimension> guess_dimensions(const ParsedProgram& program, const ParsedKernel& kernel);

// Names in capitals that the program uses and does not define.
Strings missing_macros(const ParsedProgram& program);

struct BufferUse {
  bool is_read = false;
  bool is_written = false;
  bool by_group = false;   // it is written at the group's number
  bool at_zero = false;    // it is used at index 0 alone
  bool by_data = false;    // it is indexed by what another buffer holds
  std::string lanes = {};  // for each work-item, as in vload4 or [3 * i]
};

BufferUse guess_use(const ParsedKernel& kernel, const std::string& pointer);

}  // namespace clvet::user_suite
