#include "harness/simulator_log.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "text/format.hpp"

namespace clvet {

std::shared_ptr<SimulatorLog> SimulatorLog::open() {
  static std::weak_ptr<SimulatorLog> shared;
  std::shared_ptr<SimulatorLog> log = shared.lock();
  if (!log) {
    shared = log = std::make_shared<SimulatorLog>();
  }
  return log;
}

SimulatorLog::SimulatorLog() {
  if (pipe2(pipe_.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe2");
  }
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_LOG", fmt::format("/proc/self/fd/{}", pipe_[1]).c_str(), 1);
  // Its usual limit counts for the whole process, and would silence the later cases.
  setenv("OCLGRIND_MAX_ERRORS", "2147483647", 1);
  reader_ = std::jthread([this](const std::stop_token& stop) {
    constexpr int milliseconds = 100;
    while (!stop.stop_requested()) {
      pollfd waiting = {pipe_[0], POLLIN, 0};
      poll(&waiting, 1, milliseconds);
      const std::scoped_lock lock(mutex_);
      drain();
    }
  });
}

SimulatorLog::~SimulatorLog() {
  reader_ = {};
  unsetenv("OCLGRIND_LOG");
  close(pipe_[0]);
  close(pipe_[1]);
}

void SimulatorLog::drain() {
  std::array<char, 4096> text{};
  for (ssize_t size = 0; (size = read(pipe_[0], text.data(), text.size())) > 0;) {
    reports_.read({text.data(), static_cast<std::size_t>(size)});
  }
}

void SimulatorLog::move_to(Record& record) {
  const std::scoped_lock lock(mutex_);
  drain();
  reports_.move_to(record);
}

}  // namespace clvet
