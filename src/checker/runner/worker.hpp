#pragma once

#include <memory>
#include <string>

#include "harness/test.hpp"
#include "platform/child.hpp"
#include "platform/stop.hpp"
#include "record/protocol.hpp"

namespace clvet {

// What starting any worker takes.
struct WorkerConfig {
  const Suites& suites;
  const Stop& stop;
  double timeout;  // seconds for each request
  bool in_process = false;
};

// The supervisor's end of an Executor.
class Worker {
 public:
  virtual ~Worker() = default;

  // A death or a hang comes back as the record's status, and the worker is then of no more use.
  // One that is killed from outside is replaced and asked again.
  // Throws Interrupted, and UsageError for a mistake that it finds in a test file.
  virtual Reply ask(const Request& request) = 0;
};

// A worker whose OpenCL loader sees the driver in `library` and no other: one driver can hide
// another, or crash while it loads. A worker that is a process also gets `environment`.
std::unique_ptr<Worker> start_worker(const WorkerConfig& worker_config, const std::string& library,
                                     const Environment& environment = {});

// The main function of a worker process. After `worker_argument`, its command line has the path and
// the hash of each test file.
void serve(const std::function<Suites()>& load_suites);

}  // namespace clvet
