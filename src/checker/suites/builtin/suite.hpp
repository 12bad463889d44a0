// The suite that checks the built-in functions and operators of OpenCL C.
#pragma once

#include "harness/test.hpp"

namespace clvet::builtin_suite {

Suite make();

// The functions whose result depends on their operands alone.
std::vector<Test> call_tests();

}  // namespace clvet::builtin_suite
