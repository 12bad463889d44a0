#pragma once

#include "text/strings.hpp"

namespace clvet::compiler {

// What a legal kernel has beyond plain arithmetic on ints, in words that can stand in a list: "a
// barrier in a loop". Reduced kernels with much the same constructs are taken to show one cause.
Strings constructs_of(const std::string& source);

}  // namespace clvet::compiler
