#include "runner/case_runner.hpp"

#include <future>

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

bool covers(const Reply& skip, const CaseId& id) {
  const CaseId& skipped = skip.record.id;
  return !skip.skip_keys.empty() && skipped.test() == id.test() &&
         std::all_of(skip.skip_keys.begin(), skip.skip_keys.end(),
                     [&](const std::string& key) { return skipped.find(key) == id.find(key); });
}

}  // namespace

Reply CaseRunner::ask(std::unique_ptr<Worker>& worker, const DeviceInfo& device,
                      const Participant& participant, Request request) {
  const RunHeader& header = plan_.header;
  // The tuner expects some of its candidates to hang, and `repro` asks for one case many times.
  const bool is_plain_case =
      (request.action == Action::check || request.action == Action::verify) && !request.candidate;
  const std::string runner = runner_of(device, participant);
  if (const auto reason =
          is_plain_case ? plan_.hangs->reason_to_skip(runner, request.id) : std::nullopt) {
    return {.record = {request.id, participant.spec.label, Status::skip, *reason}};
  }
  if (!worker) {
    // A process sees one driver.
    WorkerConfig worker_config = plan_.worker_config;
    worker_config.in_process = worker_config.in_process && device.index == header.device.index;
    worker = start_worker(worker_config, device.library, environment_);
  }
  request.assignment = {device,      participant.suite, participant.spec,
                        header.seed, header.full,       header.settings};
  Reply reply = worker->ask(request);
  if (is_plain_case) {
    plan_.hangs->add(runner, reply.record);
  }
  if (reply.record.status == Status::crash || reply.record.status == Status::timeout) {
    worker.reset();
  }
  return reply;
}

const TestOrigin* CaseRunner::origin_of(const CaseId& id) const {
  const Suite& suite = row_named(plan_.worker_config.suites, lane_.subject.suite);
  const std::optional<TestOrigin>& origin = row_named(suite.tests, id.test()).origin;
  return origin ? &*origin : nullptr;
}

Reply CaseRunner::ask_other_device(const DeviceInfo& device, const CaseId& id) {
  Reply reply = {.record = {id, "", Status::skip, "it is the device under test"}};
  if (device.index != plan_.header.device.index) {
    const Action action = id.find("size") ? Action::verify : Action::check;
    reply = ask(other_devices_[device.index], device, lane_.subject, {action, {}, id, true});
    // It would hold a benchmark's data, and may have been started by a thread that is about to end.
    if (action == Action::verify) {
      other_devices_.erase(device.index);
    }
  }
  reply.record.impl = device.name;
  return reply;
}

Reply CaseRunner::ask_subject(Request request) {
  const auto other = plan_.reference_devices.find(request.id.test());
  const bool judges = request.action != Action::vet && request.action != Action::sample;
  if (const TestOrigin* origin = origin_of(request.id);
      judges && origin && other != plan_.reference_devices.end() && origin->compares(request.id)) {
    Reply reference = ask_other_device(other->second, request.id);
    // The other device runs the same kernel, so what a simulator says of it there holds here.
    if (is_simulator_report(reference.record)) {
      reference.record.impl = lane_.subject.spec.label;
      return reference;
    }
    if (reference.record.status != Status::pass) {
      return {.record = unusable_reference(reference.record, lane_.subject.spec.label)};
    }
    request.reference = std::move(reference.outputs);
  }
  return ask(subject_, plan_.header.device, lane_.subject, std::move(request));
}

Record CaseRunner::attempt(Action action, const CaseId& id) {
  const Participant& subject = lane_.subject;
  if (!subject.library.missing.empty()) {
    return {id, subject.spec.label, Status::skip, subject.library.missing};
  }
  if (covers(last_skip_, id)) {
    return {id, subject.spec.label, Status::skip, last_skip_.record.reason};
  }
  if (const TestOrigin* origin = origin_of(id);
      origin && last_hung_ && *last_hung_ != id &&
      origin->problem(*last_hung_) == origin->problem(id)) {
    return {id, subject.spec.label, Status::skip, "the same launch hung in another case"};
  }
  Request request = {.action = action, .id = id};
  if (lane_.reference && action != Action::sample) {
    Reply reference =
        ask(reference_, plan_.header.device, *lane_.reference, {action, {}, id, true});
    if (reference.record.status != Status::pass) {
      return unusable_reference(reference.record, subject.spec.label);
    }
    request.reference = std::move(reference.outputs);
  }
  if (!subject_) {
    history_.clear();
  }
  Reply reply = ask_subject(std::move(request));
  if (!reply.skip_keys.empty()) {
    last_skip_ = reply;
  }
  Record record = std::move(reply.record);
  if (record.status == Status::timeout || last_hung_ == id) {
    const bool hung = record.status == Status::timeout && !is_slow_build(record);
    last_hung_ = hung ? std::optional(id) : std::nullopt;
  }
  if (is_finding(record.status)) {
    record.ran_before.assign(history_.begin(), history_.end());
  }
  if (action != Action::sample && record.status != Status::skip) {
    history_.push_back(id.str());
  }
  if (history_.size() > longest_history) {
    history_.pop_front();
  }
  return record;
}

void CaseRunner::start_workers() {
  const auto start = [&] {
    return start_worker(plan_.worker_config, plan_.header.device.library, environment_);
  };
  if (!subject_) {
    history_.clear();
    subject_ = start();
  }
  if (!reference_ && lane_.reference) {
    reference_ = start();
  }
}

bool CaseRunner::keeps_hanging() const {
  return plan_.hangs->in_a_row(runner_of(plan_.header.device, lane_.subject)) > 1;
}

void CaseRunner::renew() {
  subject_.reset();
}

void side_by_side(const std::vector<CaseRunner*>& runners,
                  const std::function<void(std::size_t)>& task) {
  std::vector<std::future<void>> running;
  for (std::size_t i = 0; i < runners.size(); ++i) {
    runners[i]->start_workers();
    running.push_back(std::async(std::launch::async, task, i));
  }
  for (std::future<void>& one : running) {
    one.get();
  }
}

Record settle(Record first, const Record& second) {
  // A build that was slow once, before its driver had cached a part of it, is no defect.
  if (second.status == Status::pass && is_slow_build(first)) {
    return second;
  }
  if (second.status == Status::pass) {
    first.first_try = first.status;
    first.status = Status::flaky;
    first.reason += "; then it passed in a new worker";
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
