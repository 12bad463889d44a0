#include "runner/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

namespace clvet {

bool Channel::wait_until_ready(short event, const Patience& patience) {
  constexpr std::chrono::milliseconds longest_poll = std::chrono::hours(1);
  const int stop = patience.stop != nullptr ? patience.stop->descriptor() : -1;
  for (auto now = Clock::now(); now < patience.deadline; now = Clock::now()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(patience.deadline - now);
    std::array<pollfd, 2> waiting = {{{socket_.get(), event, 0}, {stop, POLLIN, 0}}};
    poll(waiting.data(), waiting.size(), static_cast<int>(std::min(left, longest_poll).count()));
    if (waiting[1].revents != 0) {
      throw Interrupted();
    }
    if (waiting[0].revents != 0) {
      return true;
    }
  }
  return false;
}

template <class Byte, class Move>
bool Channel::transfer(std::span<Byte> bytes, short event, Move move, const Patience& patience) {
  while (!bytes.empty() && wait_until_ready(event, patience)) {
    const auto moved = move(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(moved));
    } else if (moved == 0 || (errno != EINTR && errno != EAGAIN)) {
      break;
    }
  }
  return bytes.empty();
}

bool Channel::send(const Bytes& message, const Patience& patience) {
  const Bytes size = bytes_of(std::uint64_t{message.size()});
  return transfer(std::span(size), POLLOUT, ::send, patience) &&
         transfer(std::span(message), POLLOUT, ::send, patience);
}

std::optional<Bytes> Channel::receive(const Patience& patience) {
  // A length beyond this comes from a worker whose memory is corrupt.
  constexpr std::uint64_t longest = std::uint64_t{1} << 34;
  Bytes message(sizeof(std::uint64_t));
  if (!transfer(std::span(message), POLLIN, ::recv, patience) ||
      load<std::uint64_t>(message.data()) > longest) {
    return std::nullopt;
  }
  message.resize(load<std::uint64_t>(message.data()));
  if (!transfer(std::span(message), POLLIN, ::recv, patience)) {
    return std::nullopt;
  }
  return message;
}

void Channel::hang_up() {
  shutdown(socket_.get(), SHUT_WR);
}

}  // namespace clvet
