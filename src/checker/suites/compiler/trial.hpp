#pragma once

#include "harness/test.hpp"
#include "oracle/compiler/interpreter.hpp"

namespace clvet::compiler {

// The rule by which a kernel that ran so has one right result.
Bound bound_of(const Execution& execution);

// Builds the source as it stands, launches it as its comments say, and expects in every buffer what
// the interpreter leaves there. Throws Skip if the device lacks what the kernel uses.
void add_kernel_trial(Trials& trials, Case& context, const std::string& source, bool optimizes);

}  // namespace clvet::compiler
