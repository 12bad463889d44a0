#include "runner/case_runner.hpp"

#include <future>

#include "harness/launch_stages.hpp"
#include "harness/simulator_reports.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::size_t longest_history = 100;

Record unusable_reference(const Record& reference, const std::string& subject) {
  Record record = {reference.id, subject, Status::skip};
  if (reference.status == Status::fail) {
    record.reason = fmt::format("the oracle shows the reference, {}, to be wrong", reference.impl);
    record.log =
        fmt::format("{}: {}: got {}, allowed {}", reference.reason, reference.failure->input,
                    reference.failure->got, reference.failure->allowed);
  } else {
    record.status = reference.status == Status::error ? Status::error : Status::skip;
    record.reason =
        fmt::format("the reference, {}, gave no result: {}", reference.impl, reference.reason);
    record.log = reference.log;
  }
  return record;
}

std::string runner_of(const DeviceInfo& device, const Participant& participant) {
  return join({device.index, participant.suite, participant.spec.label,
               participant.is_reference ? "reference" : "subject"},
              " ");
}

bool covers(const Answer<RunCase>& skip, const CaseId& id) {
  const CaseId& skipped = skip.record.id;
  return !skip.skip_keys.empty() && skipped.test() == id.test() &&
         std::all_of(skip.skip_keys.begin(), skip.skip_keys.end(),
                     [&](const std::string& key) { return skipped.find(key) == id.find(key); });
}

}  // namespace

void CaseRunner::start(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
                       const Participant& participant) {
  if (worker) {
    return;
  }
  if (&worker == &subject_) {
    history_.clear();
    cases_in_worker_ = 0;
  }
  const RunHeader& header = plan_.header;
  WorkerConfig config = plan_.worker_config;
  const bool has_short_limits = header.timeout == 0 && !is_simulator(device);
  // For any other device, processor time may be a busy wait for another process's kernel.
  const bool counts_cpu_time = has_short_limits && device.type == "cpu";
  if (has_short_limits) {
    config.launch_clock = counts_cpu_time ? LaunchClock::processor : LaunchClock::wall;
  }
  config.cpu_seconds_to_hang = cpu_seconds_.value_or(
      counts_cpu_time ? row_named(config.suites, participant.suite).cpu_seconds_to_hang : 0);
  // A process sees one driver.
  config.in_process = config.in_process && device.index == header.device.index;
  Strings named_tests;
  for (const Selected& part : plan_.selection) {
    if (part.is_named && part.suite->name == participant.suite) {
      named_tests.push_back(part.test->name);
    }
  }
  worker = start_worker(config,
                        {device, participant.suite, participant.spec, header.seed, header.full,
                         header.settings, named_tests, isolated_group_},
                        environment_);
}

Answer<RunCase> CaseRunner::ask(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
                                const Participant& participant, RunCase command) {
  // The tuner expects some of its candidates to hang.
  if (command.candidate) {
    return ask<RunCase>(worker, device, participant, std::move(command));
  }
  const std::string runner = runner_of(device, participant);
  if (const auto reason = plan_.hangs->reason_to_skip(runner, command.id)) {
    return {{command.id, participant.spec.label, Status::skip, *reason}};
  }
  Answer<RunCase> answer = ask<RunCase>(worker, device, participant, command);
  if (isolate_after(answer.record)) {
    const std::string reason = answer.record.reason;
    answer = ask<RunCase>(worker, device, participant, std::move(command));
    if (answer.record.status == Status::pass) {
      answer.record.log = "It passed alone, after this in the kernel that it shares: " + reason;
    }
  }
  plan_.hangs->add(runner, answer.record);
  return answer;
}

const Test& CaseRunner::test_of(const CaseId& id) const {
  return row_named(row_named(plan_.worker_config.suites, id.suite()).tests, id.test());
}

bool CaseRunner::isolate_after(const Record& record) {
  if (record.status == Status::skip || !policy_of(record.id).shares_kernels) {
    return false;
  }
  std::string group = test_of(record.id).group(record.id);
  const bool is_refused = record.failure && record.failure->kind == FailureKind::refused_call;
  const bool has_ended_worker = record.status == Status::crash || record.status == Status::timeout;
  const bool is_own_fault =
      record.reason.ends_with(short_launch_stage) || record.reason.ends_with(own_launch_stage);
  if (has_ended_worker ? is_own_fault : !is_refused) {
    working_group_ = std::move(group);
    return false;
  }
  if (group == working_group_ || group == isolated_group_) {
    return false;
  }
  isolated_group_ = std::move(group);
  renew();
  return true;
}

bool CaseRunner::needs_simulator(const CaseId& id) const {
  const auto& needs = policy_of(id).needs_simulator;
  return needs && needs(id);
}

template <class Command>
Answer<Command> CaseRunner::ask_simulator(Command command) {
  const CaseId id = command.id;
  const Participant& subject = lane_.subject;
  const auto skip = [&](const std::string& reason) {
    return Answer<Command>{{id, subject.spec.label, Status::skip, reason}};
  };
  if (!plan_.simulator.device) {
    return skip(plan_.simulator.absence);
  }
  const RunHeader& header = plan_.header;
  const WorkerConfig config = simulator_config(plan_.worker_config, header.full);
  const std::string too_slow = fmt::format("Oclgrind would take more than {:g} s", config.timeout);
  // A group's cases come from the smallest to the largest.
  const std::string group =
      row_named(row_named(config.suites, id.suite()).tests, id.test()).group(id);
  if (too_slow_to_simulate_.contains(group)) {
    return skip(too_slow);
  }
  if (!simulator_) {
    simulator_ = start_worker(config,
                              {*plan_.simulator.device, subject.suite, subject.spec, header.seed,
                               header.full, header.settings},
                              simulator_environment());
  }
  try {
    Answer<Command> answer = simulator_->ask(std::move(command));
    const Record& record = answer.record;
    if (!is_finding(record.status) || is_simulator_report(record)) {
      return answer;
    }
    simulator_.reset();
    if (record.status == Status::timeout) {
      too_slow_to_simulate_.insert(group);
      return skip(too_slow);
    }
    return skip("Oclgrind cannot run it: " + record.reason);
  } catch (const UsageError& error) {
    // The file fits the kernel as the device under test builds it, which has other macros.
    return skip(fmt::format("Oclgrind builds another kernel: {}", split(error.what(), '\n')[0]));
  }
}

template Answer<RunCase> CaseRunner::ask_simulator(RunCase command);
template Answer<RunTrial> CaseRunner::ask_simulator(RunTrial command);

std::optional<Record> CaseRunner::ask_reference_device(const CaseId& id, Mode mode,
                                                       std::optional<std::vector<Bytes>>& outputs) {
  const std::optional<ReferenceDevice>& wanted = policy_of(id).reference_device;
  if (!wanted || !wanted->judges(id)) {
    return std::nullopt;
  }
  const DeviceInfo& device = plan_.reference_devices.find(id.test())->second;
  Answer<RunCase> answer = {{id, "", Status::skip, "it is the device under test"}};
  if (device.index != plan_.header.device.index) {
    answer = ask(other_devices_[device.index], device, lane_.subject, RunCase{id, mode, {}, true});
    // It would hold a benchmark's data, and may have been started by a thread that is about to end.
    if (mode == Mode::bench) {
      other_devices_.erase(device.index);
    }
  }
  // The other device runs the same kernel, so what a simulator says of it there holds here.
  if (is_simulator_report(answer.record)) {
    return answer.record;
  }
  answer.record.impl = device.name;
  if (answer.record.status != Status::pass) {
    return unusable_reference(answer.record, lane_.subject.spec.label);
  }
  outputs = std::move(answer.result.outputs);
  return std::nullopt;
}

// Empty unless it is known without asking a worker.
std::string CaseRunner::reason_to_skip(const CaseId& id) const {
  if (!lane_.subject.library.missing.empty()) {
    return lane_.subject.library.missing;
  }
  if (covers(last_skip_, id)) {
    return last_skip_.record.reason;
  }
  const auto& launch_of = policy_of(id).launch_of;
  const bool hung =
      launch_of && last_hung_ && *last_hung_ != id && launch_of(*last_hung_) == launch_of(id);
  return hung ? "the same launch hung in another case" : "";
}

Answer<RunCase> CaseRunner::attempt(RunCase command) {
  const CaseId id = command.id;
  if (const std::string reason = reason_to_skip(id); !reason.empty()) {
    return {{id, lane_.subject.spec.label, Status::skip, reason}};
  }
  if (lane_.reference) {
    auto reference =
        ask(reference_, plan_.header.device, *lane_.reference, RunCase{id, command.mode, {}, true});
    if (reference.record.status != Status::pass) {
      return {unusable_reference(reference.record, lane_.subject.spec.label)};
    }
    command.reference = std::move(reference.result.outputs);
  }
  Answer<RunCase> answer = ask_subject(std::move(command));
  if (!answer.skip_keys.empty()) {
    last_skip_ = answer;
  }
  Record& record = answer.record;
  if (record.status == Status::timeout || last_hung_ == id) {
    last_hung_ = record.cause == Cause::hang ? std::optional(id) : std::nullopt;
  }
  if (is_finding(record.status)) {
    record.ran_before.assign(history_.begin(), history_.end());
  }
  if (record.status != Status::skip) {
    history_.push_back(id.str());
  }
  if (history_.size() > longest_history) {
    history_.pop_front();
  }
  if (++cases_in_worker_ == row_named(plan_.worker_config.suites, id.suite()).cases_per_worker) {
    renew();
  }
  return answer;
}

void CaseRunner::start_workers() {
  start(subject_, plan_.header.device, lane_.subject);
  if (lane_.reference) {
    start(reference_, plan_.header.device, *lane_.reference);
  }
}

bool CaseRunner::keeps_hanging() const {
  return plan_.hangs->in_a_row(runner_of(plan_.header.device, lane_.subject)) > 1;
}

void CaseRunner::renew() {
  subject_.reset();
  simulator_.reset();
}

void validate_tests(const Plan& plan, Mode mode) {
  std::optional<CaseRunner> runner;
  for (const Selected& part : plan.selection) {
    if (!part.test->policy.validate) {
      continue;
    }
    if (const Lane& lane = *plan.lanes_of(*part.suite).front();
        !runner || &runner->lane() != &lane) {
      runner.emplace(plan, lane);
    }
    // Whatever else goes wrong here will do so in the cases too, where it is reported.
    runner->ask_subject(ValidateCase{part.cases.front(), mode});
  }
}

void side_by_side(const std::vector<CaseRunner*>& runners,
                  const std::function<void(std::size_t)>& task) {
  if (runners.size() == 1) {
    return task(0);
  }
  std::vector<std::future<void>> running;
  for (std::size_t i = 0; i < runners.size(); ++i) {
    runners[i]->start_workers();
    running.push_back(std::async(std::launch::async, task, i));
  }
  for (std::future<void>& one : running) {
    one.get();
  }
}

Record settle(Record first, const Record& second, bool follows_damage) {
  // The first try had less time, so only the second counts.
  if (missed_a_short_limit(first)) {
    first = second;
    first.ran_before.clear();
    return first;
  }
  // A build that was slow once, before its driver had cached a part of it, is no defect.
  if (second.status == Status::pass && first.cause == Cause::slow_build) {
    return second;
  }
  // A case that a new worker skips did too little to crash by its own fault.
  const bool is_skipped = first.status == Status::crash && second.status == Status::skip;
  if (is_skipped && follows_damage) {
    return second;
  }
  if (second.status == Status::pass || is_skipped) {
    first.first_try = first.status;
    first.status = Status::flaky;
    first.reason +=
        is_skipped ? "; then a new worker skipped it" : "; then it passed in a new worker";
    return first;
  }
  // A crash may have been inherited damage, and a wrong value says more.
  if (first.status != Status::fail && is_finding(second.status)) {
    first = second;
  }
  first.ran_before.clear();
  return first;
}

}  // namespace clvet
