#pragma once

#include <memory>
#include <optional>

#include "harness/test.hpp"
#include "record/protocol.hpp"

namespace clvet {

// The inside of a worker: answers requests, all with the same Assignment, and keeps the device,
// the implementation and their compiled programs from one to the next.
class Executor {
 public:
  explicit Executor(const Suites& suites) : suites_(suites) {}

  // Never throws: whatever goes wrong is the record's status.
  Reply execute(const Request& request);

 private:
  void dispatch(const Request& request, Reply& reply);
  std::unique_ptr<Implementation> load(const Assignment& assignment) const;
  Trials begin_case(const Request& request);
  void run_case(const Request& request, Reply& reply);
  void run_one_trial(const Request& request, Reply& reply);
  Verdict get_ready_to_time(const Request& request, const Bytes* reference, Timing& timing);
  Timing sample();
  const Test& test_of(const CaseId& id) const;
  void look_for_lost_device(Record& record) const;

  const Suites& suites_;
  // In the order in which they must be made; they are destroyed in the reverse.
  std::optional<Device> device_;
  std::unique_ptr<Implementation> implementation_;
  bool on_host_ = false;
  std::optional<Case> case_;
  std::unique_ptr<Trial> trial_;
  std::unique_ptr<Trial> copy_;
};

}  // namespace clvet
