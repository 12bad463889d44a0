#pragma once

#include <map>

#include "harness/test.hpp"
#include "record/protocol.hpp"
#include "worker/simulator_log.hpp"

namespace clvet {

// What a worker keeps from one request to the next: the device, the implementation and their
// compiled programs, and the benchmark that is ready.
struct Session {
  const Suites& suites;
  // Calls its argument at a time when no other worker is using the device. May be empty.
  std::function<void(const std::function<void()>&)> with_gpu_lock = {};
  std::function<void(double share)> report_progress = [](double) {};
  std::function<void(const Stage&)> report_stage = [](const Stage&) {};
  Assignment assignment = {};

  // These are in the order in which they must be made, and are destroyed in the reverse.
  std::shared_ptr<SimulatorLog> simulator_log = {};
  std::optional<Device> device = {};
  std::unique_ptr<Implementation> implementation = {};
  bool on_host = false;
  std::optional<Case> context = {};
  // With the lock, the first trial to pass in each test. A driver that cuts small objects from a
  // large block frees the block with the last of them, and would allocate one for every trial.
  std::map<const Test*, std::unique_ptr<Trial>> kept = {};
  std::unique_ptr<Trial> trial = {};  // the one that is running, or the benchmark that is ready
  std::unique_ptr<Trial> copy = {};   // the copy kernel that is timed beside it

  std::unique_ptr<Implementation> load_implementation() const;
  // Opens the device and sets the implementation up, unless that is done.
  void set_up();
  // Ends the last case, and makes `context` for this one.
  const Test& enter_case(const CaseId& id, Mode mode);
};

// Each carries out one command. It fills in the record and the result, or throws.
void perform(Session& session, const RunCase& command, Record& record, RunCase::Result& result);
void perform(Session& session, const TimeBenchmark& command, Record& record,
             std::monostate& result);
void perform(Session& session, const RecheckBenchmark& command, Record& record,
             RunCase::Result& result);
void perform(Session& session, const RunTrial& command, Record& record, RunTrial::Result& result);

}  // namespace clvet
