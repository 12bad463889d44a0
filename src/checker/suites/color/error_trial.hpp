#pragma once

#include "harness/test.hpp"
#include "suites/color/bad_arguments.hpp"

namespace clvet::color_suite {

// One trial on buffers, and one of the call for host memory.
void add_error_trials(Trials& trials, Case& context, const color_oracle::Conversion& conversion,
                      const BadCall& call);

}  // namespace clvet::color_suite
