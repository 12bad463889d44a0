#include "record/record.hpp"

namespace clvet {

Failure::Failure(const Bound& bound, std::string what_is_wrong, std::string the_input,
                 std::string what_came_back, std::string what_is_allowed, std::string its_pattern)
    : what(std::move(what_is_wrong)),
      input(std::move(the_input)),
      got(std::move(what_came_back)),
      allowed(std::move(what_is_allowed)),
      basis(bound.basis),
      rule(bound.rule),
      pattern(std::move(its_pattern)) {}

bool Record::is_as_expected() const {
  if (status == Status::skip || status == Status::error) {
    return status == Status::skip && known.empty();
  }
  // A flaky case may pass, and may fail twice.
  return known.empty() ? status == Status::pass
                       : contains(known, status) || contains(known, Status::flaky);
}

void Record::fail(Failure evidence) {
  status = Status::fail;
  reason = evidence.what;
  failure = std::move(evidence);
}

FailureKind kind_by_old_message(const Failure& failure) {
  const std::string& what = failure.what;
  if (what.starts_with("a legal call failed")) {
    return FailureKind::refused_call;
  }
  if (what.ends_with("status code is wrong") || what == "the status is wrong") {
    return FailureKind::wrong_status;
  }
  return what.ends_with(" wrong") && what.find(" of ") != std::string::npos
             ? FailureKind::wrong_values
             : FailureKind::other;
}

void set_cause_by_old_message(Record& record) {
  const std::string& reason = record.reason;
  // "the worker was killed by signal 11 (Segmentation fault)"
  const std::size_t name = reason.find('(', reason.find("by signal"));
  if (record.status == Status::timeout) {
    record.cause = Cause::hang;
  } else if (record.status == Status::crash && reason.starts_with("the device was lost")) {
    record.cause = Cause::lost_device;
  } else if (record.status == Status::crash && name != std::string::npos) {
    record.cause = Cause::signal;
    record.signal = reason.substr(name + 1, reason.rfind(')') - name - 1);
  }
}

}  // namespace clvet
