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

bool is_steady(const std::vector<double>& samples);
constexpr double usual_seconds_for_a_lane = 1.5;

// Whether a case has had enough rounds, when they have taken `seconds` for each lane.
bool enough_rounds(std::size_t rounds, double seconds, bool all_steady,
                   double most_seconds = usual_seconds_for_a_lane);

// A copy kernel that reads and writes `bytes` in all.
std::unique_ptr<Trial> copy_trial(Device& device, double bytes);

}  // namespace clvet
