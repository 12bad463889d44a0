#include "platform/stop.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <csignal>

namespace clvet {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<int> signalled_event = -1;

void on_signal(int /*number*/) {
  const int saved = errno;
  eventfd_write(signalled_event, 1);
  errno = saved;
}

void handle_signals(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    // Under nohup a hang-up is meant to change nothing.
    if (number == SIGHUP && action.sa_handler == SIG_IGN) {
      continue;
    }
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

Stop::Stop() : event_(check_system(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd")) {
  signalled_event = event_.get();
  handle_signals(on_signal);
}

Stop::~Stop() {
  handle_signals(SIG_DFL);
}

void Stop::exit_on_signal() {
  handle_signals([](int /*number*/) { _exit(interrupted_status); });
}

void Stop::request() const {
  eventfd_write(event_.get(), 1);
}

void Stop::throw_if_requested() const {
  pollfd waiting = {event_.get(), POLLIN, 0};
  if (poll(&waiting, 1, 0) > 0) {
    throw Interrupted();
  }
}

}  // namespace clvet
