#pragma once

#include <deque>
#include <memory>
#include <set>

#include "runner/lanes.hpp"

namespace clvet {

// The workers of one lane, started when they are needed and replaced when they die.
class CaseRunner {
 public:
  CaseRunner(const Plan& plan, const Lane& lane, Environment environment = {})
      : plan_(plan), lane_(lane), environment_(std::move(environment)) {}

  const Lane& lane() const { return lane_; }
  const Environment& environment() const { return environment_; }

  // One try at a case, by the lane's reference too if it has one. A finding lists what ran before
  // it in the subject's worker.
  Answer<RunCase> attempt(RunCase command);
  Record attempt(Mode mode, const CaseId& id) { return attempt(RunCase{id, mode}).record; }

  // Any command, for the subject. A test's reference device is asked as well, since no oracle
  // stands behind it.
  template <class Command>
  Answer<Command> ask_subject(Command command) {
    if constexpr (requires { command.reference; }) {
      if (needs_simulator(command.id)) {
        return ask_simulator(std::move(command));
      }
      if (std::optional<Record> unusable =
              ask_reference_device(command.id, mode_of(command), command.reference)) {
        return {std::move(*unusable)};
      }
    }
    return ask(subject_, plan_.header.device, lane_.subject, std::move(command));
  }

  bool needs_simulator(const CaseId& id) const;

  // A worker dies with the thread that started it. After this, another thread can verify a case.
  void start_workers();

  // Whether the latest time-out follows another, with no answer between them.
  bool keeps_hanging() const;

  // The next attempt gets a new subject worker.
  void renew();
  // For the workers that start from now on, in place of their suite's Suite::cpu_seconds_to_hang.
  void limit_cpu_seconds(std::optional<double> seconds) { cpu_seconds_ = seconds; }
  // The group whose cases run with Case::is_isolated in the workers that start from now on.
  const std::string& isolated_group() const { return isolated_group_; }
  void isolate(std::string group) { isolated_group_ = std::move(group); }

 private:
  static Mode mode_of(const RunCase& command) { return command.mode; }
  static Mode mode_of(const RunTrial& /*command*/) { return Mode::check; }

  template <class Command>
  Answer<Command> ask(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
                      const Participant& participant, Command command) {
    start(worker, device, participant);
    Answer<Command> answer = worker->ask(std::move(command));
    if (answer.record.status == Status::crash || answer.record.status == Status::timeout) {
      worker.reset();
    }
    return answer;
  }
  // The same, unless cases like this one keep hanging.
  Answer<RunCase> ask(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
                      const Participant& participant, RunCase command);
  void start(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
             const Participant& participant);
  // Defined for RunCase and RunTrial.
  template <class Command>
  Answer<Command> ask_simulator(Command command);
  // Sets `outputs` if the case has a reference device. Returns the case's record if that has none.
  std::optional<Record> ask_reference_device(const CaseId& id, Mode mode,
                                             std::optional<std::vector<Bytes>>& outputs);
  const Test& test_of(const CaseId& id) const;
  const RunPolicy& policy_of(const CaseId& id) const { return test_of(id).policy; }
  // Whether the record may be the fault of a shared kernel. If so, its group is now isolated.
  bool isolate_after(const Record& record);
  std::string reason_to_skip(const CaseId& id) const;

  const Plan& plan_;
  const Lane& lane_;
  Environment environment_;
  std::unique_ptr<Worker> subject_;
  std::unique_ptr<Worker> reference_;
  std::map<std::string, std::unique_ptr<Worker>> other_devices_;  // by P:D
  std::unique_ptr<Worker> simulator_;
  std::set<std::string> too_slow_to_simulate_;  // groups
  std::optional<CaseId> last_hung_;
  std::string isolated_group_;
  std::string working_group_;  // its kernel has run, so a later crash or hang is that case's own
  std::deque<std::string> history_;
  Answer<RunCase> last_skip_;
  std::optional<double> cpu_seconds_;
  std::size_t cases_in_worker_ = 0;
};

// Has a worker look at each selected test that asks for it. Throws UsageError.
void validate_tests(const Plan& plan, Mode mode);

// Calls task(i) for each runner, all at once.
void side_by_side(const std::vector<CaseRunner*>& runners,
                  const std::function<void(std::size_t)>& task);

// The record of a case whose `first` try was a finding and which then had a `second`.
// `follows_damage` says that an earlier finding may have corrupted the first try's worker.
Record settle(Record first, const Record& second, bool follows_damage = false);

}  // namespace clvet
