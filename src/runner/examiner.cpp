#include "runner/examiner.hpp"

#include <fmt/core.h>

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

bool covers(const Reply& skip, const CaseId& id) {
  const CaseId& skipped = skip.record.id;
  return !skip.skip_keys.empty() && skipped.test() == id.test() &&
         std::all_of(skip.skip_keys.begin(), skip.skip_keys.end(),
                     [&](const std::string& key) { return skipped.find(key) == id.find(key); });
}

}  // namespace

Reply Examiner::ask(std::unique_ptr<Worker>& worker, const Participant& participant,
                    Request request) {
  const RunHeader& header = plan_.header;
  if (!worker) {
    worker = start_worker(plan_.workshop, header.device.library, environment_);
  }
  request.assignment = {header.device, participant.suite, participant.spec,
                        header.seed,   header.full,       header.settings};
  Reply reply = worker->ask(request);
  if (reply.record.status == Status::crash || reply.record.status == Status::timeout) {
    worker.reset();
  }
  return reply;
}

Record Examiner::attempt(Action action, const CaseId& id) {
  const Participant& subject = lane_.subject;
  if (!subject.library.missing.empty()) {
    return {id, subject.spec.label, Status::skip, subject.library.missing};
  }
  if (covers(last_skip_, id)) {
    return {id, subject.spec.label, Status::skip, last_skip_.record.reason};
  }
  Request request = {.action = action, .id = id};
  if (lane_.reference && action != Action::sample) {
    Reply reference = ask(reference_, *lane_.reference, {action, {}, id, true});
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

void Examiner::renew() {
  subject_.reset();
}

Record settle(Record first, const Record& second) {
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
