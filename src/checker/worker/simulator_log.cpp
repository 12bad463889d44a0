#include "worker/simulator_log.hpp"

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
  set_variable("OCLGRIND_DATA_RACES", "1");
  set_variable("OCLGRIND_LOG", pipe_.path_for_writing());
  // Its usual limit counts for the whole process, and would silence the later cases.
  set_variable("OCLGRIND_MAX_ERRORS", "2147483647");
  reader_ = std::jthread([this](const std::stop_token& stop) {
    constexpr int milliseconds = 100;
    while (!stop.stop_requested()) {
      pipe_.wait_for_text(milliseconds);
      const std::scoped_lock lock(mutex_);
      drain();
    }
  });
}

SimulatorLog::~SimulatorLog() {
  reader_ = {};
  set_variable("OCLGRIND_LOG", std::nullopt);
}

void SimulatorLog::drain() {
  for (std::string text; !(text = pipe_.read()).empty();) {
    reports_.read(text);
  }
}

void SimulatorLog::begin_step(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  drain();
  reports_.begin_step(name);
}

void SimulatorLog::move_to(Record& record) {
  const std::scoped_lock lock(mutex_);
  drain();
  reports_.move_to(record);
}

}  // namespace clvet
