// Tells a kernel that amplifies rounding, by a threshold or by cancellation, from a wrong result.
#pragma once

#include "suites/user/launch_set.hpp"

namespace clvet::user_suite {

// `other` has the results of another build or device, by slot. Returns whether this device's own
// results move about as far from its first ones, when only the rounding changes.
bool rounding_explains(LaunchSet& launches, const std::map<std::size_t, Array>& other);

std::map<std::size_t, Array> results_of(const Outcome& outcome);

}  // namespace clvet::user_suite
