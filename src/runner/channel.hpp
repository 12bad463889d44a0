#pragma once

#include <chrono>
#include <optional>

#include "numeric/bytes.hpp"
#include "runner/descriptor.hpp"
#include "runner/stop.hpp"

namespace clvet {

using Clock = std::chrono::steady_clock;

inline Clock::time_point seconds_from_now(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// Whole messages over a stream socket.
class Channel {
 public:
  // How long to wait for the other side.
  struct Patience {
    Clock::time_point deadline = Clock::time_point::max();
    const Stop* stop = nullptr;  // its request throws Interrupted
  };

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Both give up when the other side has gone or the deadline has passed.
  bool send(const Bytes& message, const Patience& patience);
  std::optional<Bytes> receive(const Patience& patience);

  // The other side's next `receive` gives up.
  void hang_up();

 private:
  bool wait_until_ready(short event, const Patience& patience);
  template <class Byte, class Move>
  bool transfer(std::span<Byte> bytes, short event, Move move, const Patience& patience);

  Descriptor socket_;
};

}  // namespace clvet
