#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "harness/simulator_log.hpp"
#include "harness/test.hpp"
#include "record/protocol.hpp"

namespace clvet {

// The inside of a worker: answers requests, all with the same Assignment, and keeps the device,
// the implementation and their compiled programs from one to the next.
class Executor {
 public:
  // Calls its argument, at a time when no other worker is using the device.
  using WithGpuLock = std::function<void(const std::function<void()>&)>;

  explicit Executor(const Suites& suites, WithGpuLock with_gpu_lock = {})
      : suites_(suites), with_gpu_lock_(std::move(with_gpu_lock)) {}

  // Never throws: whatever goes wrong is the record's status.
  Reply execute(const Request& request);

 private:
  // A trial that has run ahead of its judging, or what stopped it.
  struct Ran {
    std::unique_ptr<Trial> trial;
    std::exception_ptr error;
  };

  void dispatch(const Request& request, Reply& reply);
  std::unique_ptr<Implementation> load(const Assignment& assignment) const;
  const Test& enter_case(const Request& request);
  void set_up(const Assignment& assignment);
  Trials begin_case(const Request& request);
  void run_case(const Request& request, Reply& reply);
  void run_next(std::deque<Ran>& ahead, std::span<const Trials::value_type> rest,
                bool uses_gpu_lock, Timing& timing);
  void take_next(std::deque<Ran>& ahead, std::span<const Trials::value_type> rest);
  std::deque<Ran> run_under_lock(std::span<const Trials::value_type> trials) const;
  void run_one_trial(const Request& request, Reply& reply);
  Verdict get_ready_to_time(const Request& request, const Bytes* reference, Timing& timing);
  Timing sample(bool kernel_only);
  void tune(const Request& request, Reply& reply);
  const Test& test_of(const CaseId& id) const;
  void add_reports(const Request& request, Reply& reply);
  void look_for_lost_device(Record& record) const;

  const Suites& suites_;
  WithGpuLock with_gpu_lock_;
  // In the order in which they must be made; they are destroyed in the reverse.
  std::shared_ptr<SimulatorLog> simulator_log_;
  std::optional<Device> device_;
  std::unique_ptr<Implementation> implementation_;
  bool on_host_ = false;
  std::optional<Case> case_;
  // With turns, the first trial to pass in each test. A driver that cuts small objects from a large
  // block gives the block back with the last of them, and would fetch one for every trial.
  std::map<const Test*, std::unique_ptr<Trial>> kept_;
  std::unique_ptr<Trial> trial_;
  std::unique_ptr<Trial> copy_;
};

}  // namespace clvet
