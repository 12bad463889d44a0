#pragma once

#include <chrono>
#include <functional>
#include <limits>

#include "platform/stop.hpp"

namespace clvet {

using Clock = std::chrono::steady_clock;

inline Clock::time_point seconds_from_now(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// How much longer to wait for another process. Time in which that one or this one was stopped or
// frozen does not count, so a job that is paused and continued loses none.
struct Deadline {
  double seconds_left = std::numeric_limits<double>::infinity();
  const Stop* stop = nullptr;  // its request throws Interrupted
  std::function<bool()> other_is_stopped = {};
  std::function<bool()> ends_early = {};  // asked after each step of a wait

  bool has_passed() const { return seconds_left <= 0; }
  // For `event`, as poll has them. False if the time ran out. With no descriptor it just sleeps.
  bool wait(int descriptor = -1, short event = 0);
};

}  // namespace clvet
