#include "platform/deadline.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clvet {

bool Deadline::wait(int descriptor, short event) {
  // No clock says how long a process was frozen. So the wait is made of short steps, and a step
  // that lasts longer than it should have is charged only its due.
  constexpr double longest_step = 0.1;
  const bool is_endless = std::isinf(seconds_left);
  while (!has_passed()) {
    const double step = std::min(seconds_left, longest_step);
    std::array<pollfd, 2> waiting = {
        {{descriptor, event, 0}, {stop != nullptr ? stop->descriptor() : -1, POLLIN, 0}}};
    const auto start = Clock::now();
    poll(waiting.data(), waiting.size(), is_endless ? -1 : static_cast<int>(std::ceil(1e3 * step)));
    if (waiting[1].revents != 0) {
      throw Interrupted();
    }
    const double spent =
        std::min(std::chrono::duration<double>(Clock::now() - start).count(), step);
    if (waiting[0].revents != 0) {
      // What has come in time is not lost for the moment that it takes to read it.
      seconds_left = std::max(seconds_left - spent, std::min(seconds_left, 1e-3));
      return true;
    }
    seconds_left -= other_is_stopped && other_is_stopped() ? 0 : spent;
    seconds_left = ends_early && ends_early() ? 0 : seconds_left;
  }
  return false;
}

}  // namespace clvet
