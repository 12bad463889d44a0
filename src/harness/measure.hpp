#pragma once

#include <functional>
#include <memory>

#include "harness/trial.hpp"

namespace clvet {

// Wall-clock seconds.
double time_once(const std::function<void()>& action);

// One sample: the median of a short burst of calls. An untimed call comes first, since another
// implementation has had the device and the caches since the last sample.
double take_sample(const std::function<void()>& action);

// A copy kernel that reads and writes `bytes` in all.
std::unique_ptr<Trial> copy_trial(Device& device, double bytes);

}  // namespace clvet
