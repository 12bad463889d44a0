#pragma once

#include <functional>
#include <memory>

#include "harness/trial.hpp"

namespace clvet {

// Wall-clock seconds.
double time_once(const std::function<void()>& action);

// One sample: the median of a short series of calls. An untimed call comes first, since another
// implementation has had the device and the caches since the last sample.
double take_sample(const std::function<void()>& action);

// The time of each call in a burst, which `burst` makes with one wait at its end. `alone` is the
// time of one call with its wait.
double take_burst_sample(const std::function<void(std::size_t)>& burst, double alone);

bool is_steady(const std::vector<double>& samples);
constexpr double usual_seconds_for_a_lane = 1.5;

// Whether a case has had enough rounds, when they have taken `seconds` for each lane.
bool enough_rounds(std::size_t rounds, double seconds, bool all_steady,
                   double most_seconds = usual_seconds_for_a_lane);

// A copy kernel that reads and writes `bytes` in all.
std::unique_ptr<Trial> copy_trial(Device& device, double bytes);

}  // namespace clvet
