#pragma once

#include <optional>

#include "numeric/bytes.hpp"
#include "platform/deadline.hpp"
#include "platform/descriptor.hpp"

namespace clvet {

// Whole messages over a stream socket.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Both give up when the other side has gone or the deadline has passed.
  bool send(const Bytes& message, Deadline& deadline);
  std::optional<Bytes> receive(Deadline& deadline);

  // The other side's next `receive` gives up.
  void hang_up();

 private:
  template <class Byte, class Move>
  bool transfer(std::span<Byte> bytes, short event, Move move, Deadline& deadline);

  Descriptor socket_;
};

}  // namespace clvet
