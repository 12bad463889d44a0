#include "platform/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

namespace clvet {

template <class Byte, class Move>
bool Channel::transfer(std::span<Byte> bytes, short event, Move move, Deadline& deadline) {
  while (!bytes.empty() && deadline.wait(socket_.get(), event)) {
    const auto moved = move(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(moved));
    } else if (moved == 0 || (errno != EINTR && errno != EAGAIN)) {
      break;
    }
  }
  return bytes.empty();
}

bool Channel::send(const Bytes& message, Deadline& deadline) {
  const Bytes size = bytes_of(std::uint64_t{message.size()});
  return transfer(std::span(size), POLLOUT, ::send, deadline) &&
         transfer(std::span(message), POLLOUT, ::send, deadline);
}

std::optional<Bytes> Channel::receive(Deadline& deadline) {
  // A length beyond this comes from a worker whose memory is corrupt.
  constexpr std::uint64_t longest = std::uint64_t{1} << 34;
  Bytes message(sizeof(std::uint64_t));
  if (!transfer(std::span(message), POLLIN, ::recv, deadline) ||
      load<std::uint64_t>(message.data()) > longest) {
    return std::nullopt;
  }
  message.resize(load<std::uint64_t>(message.data()));
  if (!transfer(std::span(message), POLLIN, ::recv, deadline)) {
    return std::nullopt;
  }
  return message;
}

void Channel::hang_up() {
  shutdown(socket_.get(), SHUT_WR);
}

}  // namespace clvet
