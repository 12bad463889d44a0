#pragma once

#include <memory>
#include <string>

#include "harness/test.hpp"
#include "platform/child.hpp"
#include "platform/stop.hpp"
#include "record/protocol.hpp"
#include "text/usage_error.hpp"

namespace clvet {

// What measures a launch that a trial says is short; see harness/launch_stages.hpp.
enum class LaunchClock { none, processor, wall };

// What starting any worker takes.
struct WorkerConfig {
  const Suites& suites;
  const Stop& stop;
  double timeout;  // seconds for each request
  bool in_process = false;
  // May be called from any thread; see Case::report_progress.
  std::function<void(const CaseId&, double share)> on_progress = {};
  double cpu_seconds_to_hang = 0;  // see Suite
  LaunchClock launch_clock = LaunchClock::none;
};

// A Reply with the result that its command has. After a crash or a time-out, that is empty.
template <class Command>
struct Answer {
  Record record;
  typename Command::Result result = {};
  Strings skip_keys = {};
};

// The supervisor's end of a worker.
class Worker {
 public:
  explicit Worker(Assignment assignment) : assignment_(std::move(assignment)) {}
  virtual ~Worker() = default;

  // A death or a hang comes back as the record's status, and the worker is then of no more use.
  // One that is killed from outside is replaced and asked again.
  // Throws Interrupted, and UsageError for a mistake of the user's that the worker finds.
  template <class Command>
  Answer<Command> ask(Command command) {
    Reply reply = exchange({assignment_, std::move(command)});
    if (!reply.bad_input.empty()) {
      throw UsageError(reply.bad_input);
    }
    auto* result = std::get_if<typename Command::Result>(&reply.result);
    return {std::move(reply.record),
            result != nullptr ? std::move(*result) : typename Command::Result(),
            std::move(reply.skip_keys)};
  }

 private:
  virtual Reply exchange(const Request& request) = 0;

  Assignment assignment_;
};

// A worker whose OpenCL loader sees the assigned device's driver and no other: one driver can hide
// another, or crash while it loads. A worker that is a process also gets `environment`.
std::unique_ptr<Worker> start_worker(const WorkerConfig& config, const Assignment& assignment,
                                     Environment environment = {});

// Whether it hung by a limit that is shorter than the time-out. A slow launch may miss such a limit
// at its first try.
bool missed_a_short_limit(const Record& record);

}  // namespace clvet
