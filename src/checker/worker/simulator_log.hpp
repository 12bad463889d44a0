#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "harness/simulator_reports.hpp"
#include "platform/system.hpp"

namespace clvet {

// Turns on Oclgrind's race check and collects its log. It must be made before any context.
class SimulatorLog {
 public:
  // The executors of one process share one, since the environment names it.
  static std::shared_ptr<SimulatorLog> open();

  SimulatorLog();
  SimulatorLog(const SimulatorLog&) = delete;
  SimulatorLog& operator=(const SimulatorLog&) = delete;
  ~SimulatorLog();

  // See SimulatorReports. The commands that were enqueued must have finished.
  void begin_step(const std::string& name);
  void move_to(Record& record);

 private:
  // The mutex must be held.
  void drain();

  // A file would not do: each new context empties it, and a bad kernel would fill the disk.
  Pipe pipe_;
  std::mutex mutex_;
  SimulatorReports reports_;
  std::jthread reader_;
};

}  // namespace clvet
