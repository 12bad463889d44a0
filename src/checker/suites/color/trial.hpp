#pragma once

#include "harness/test.hpp"
#include "suites/color/problem.hpp"

namespace clvet::color_suite {

void add_conversion(Trials& trials, Case& context, const ColorProblem& problem);

}  // namespace clvet::color_suite
