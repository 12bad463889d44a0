#pragma once

#include <deque>
#include <memory>

#include "runner/lanes.hpp"

namespace clvet {

// The workers of one lane, started when they are needed and replaced when they die.
class CaseRunner {
 public:
  CaseRunner(const Plan& plan, const Lane& lane, Environment environment = {})
      : plan_(plan), lane_(lane), environment_(std::move(environment)) {}

  const Lane& lane() const { return lane_; }
  const Environment& environment() const { return environment_; }

  // One try at a case. A finding lists what ran before it in the subject's worker.
  Record attempt(Action action, const CaseId& id);

  // A request for the subject, whose assignment is filled in here. Only a test file's other device
  // is asked as well, since no oracle stands behind it.
  Reply ask_subject(Request request);

  // A worker dies with the thread that started it. After this, another thread can verify a case.
  void start_workers();

  // Whether the latest time-out follows another, with no answer between them.
  bool keeps_hanging() const;

  // The next attempt gets a new subject worker.
  void renew();

 private:
  Reply ask(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
            const Participant& participant, Request request);
  Reply ask_other_device(const DeviceInfo& device, const CaseId& id);
  const TestOrigin* origin_of(const CaseId& id) const;

  const Plan& plan_;
  const Lane& lane_;
  Environment environment_;
  std::unique_ptr<Worker> subject_;
  std::unique_ptr<Worker> reference_;
  std::map<std::string, std::unique_ptr<Worker>> other_devices_;  // by P:D
  std::optional<CaseId> last_hung_;
  std::deque<std::string> history_;
  Reply last_skip_;
};

// Calls task(i) for each examiner, all at once.
void side_by_side(const std::vector<CaseRunner*>& runners,
                  const std::function<void(std::size_t)>& task);

// The record of a case whose `first` try was a finding and which then had a `second`.
Record settle(Record first, const Record& second);

}  // namespace clvet
