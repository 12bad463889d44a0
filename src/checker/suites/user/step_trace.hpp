// Finds the step of a pipeline that a failure comes from, by running it again a launch at a time.
#pragma once

#include "suites/user/promises.hpp"

namespace clvet::user_suite {

// Adds the step to the failure's `input`. It does nothing if there is only one launch.
void name_step(const LaunchSet& launches, Violation& violation);

}  // namespace clvet::user_suite
