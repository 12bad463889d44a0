#include "runner/reproduce.hpp"

#include "platform/deadline.hpp"
#include "runner/case_runner.hpp"
#include "runner/drivers.hpp"
#include "runner/reduction.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

using Path = std::vector<std::size_t>;

// Each try at a hang costs a whole time-out.
constexpr double seconds_to_shrink = 60;

bool same_way(const Record& a, const Record& b) {
  return a.status == b.status && (!a.failure || a.failure->rule == b.failure->rule);
}

class FailureSearch {
 public:
  explicit FailureSearch(const Plan& plan)
      : runner_(plan, plan.lanes.front()), id_(plan.selection.front().cases.front()) {}

  const CaseId& id() const { return id_; }
  RunTrial trial(const Path& path, bool runs = true, bool writes_reproducer = false) const {
    return {id_, path, runs, writes_reproducer, {}, other_kernel};
  }

  std::string other_kernel;  // see Case

  template <class Command>
  Answer<Command> ask(Command command) {
    Answer<Command> answer = runner_.ask_subject(std::move(command));
    // A reproducer starts from nothing, so no failure may owe anything to an earlier one.
    if (is_finding(answer.record.status)) {
      runner_.renew();
    }
    return answer;
  }

  // Every smaller failure costs a new worker, which would build a shared kernel again. So the case
  // gets a kernel of its own, if it fails there as it did in `whole`.
  void try_to_isolate(const Test& test, const Record& whole) {
    if (!test.policy.shares_kernels || !runner_.isolated_group().empty()) {
      return;
    }
    runner_.isolate(test.group(id_));
    if (!same_way(whole, ask(RunCase{id_}).record)) {
      runner_.isolate("");
      runner_.renew();
    }
  }

  // Extends `path` to the first trial below it that `wanted` accepts. Returns that trial's record,
  // or the skip that ended the search.
  template <class Wanted>
  Record descend(Path& path, Wanted wanted) {
    for (path.push_back(0);; ++path.back()) {
      const auto reply = ask(trial(path));
      const Record& record = reply.record;
      if (wanted(record)) {
        return record;
      }
      if ((record.status == Status::skip && !reply.result.exists) ||
          record.status == Status::error) {
        path.pop_back();
        return record;
      }
    }
  }

 private:
  CaseRunner runner_;
  CaseId id_;
};

}  // namespace

void narrow_to_a_finding(Plan& plan) {
  CaseRunner runner(plan, plan.lanes.front());
  std::vector<CaseId>& cases = plan.selection.front().cases;
  const auto found = std::ranges::find_if(
      cases, [&](const CaseId& id) { return is_finding(runner.attempt(Mode::check, id).status); });
  if (found == cases.end()) {
    throw CannotRun(
        fmt::format("there is nothing to reproduce: on this device, none of the {} fails",
                    counted(cases.size(), "case")));
  }
  cases = {CaseId(*found)};
}

Reproduction reproduce(const Plan& plan, double seconds_to_reduce) {
  FailureSearch search(plan);
  Record whole = search.ask(RunCase{search.id()}).record;
  if (!is_finding(whole.status)) {
    throw CannotRun(
        fmt::format("there is nothing to reproduce: on this device the case is a {}{}{}",
                    name_of(whole.status), whole.reason.empty() ? "" : ": ", whole.reason));
  }
  search.try_to_isolate(*plan.selection.front().test, whole);
  add_kernel(plan, whole);
  if (whole.kernel && whole.kernel->is_generated && seconds_to_reduce > 0) {
    reduce_kernel(plan, whole, seconds_from_now(seconds_to_reduce));
    search.other_kernel = whole.reduced ? whole.reduced->kernel.source : "";
  }
  Path path;
  // A reduced kernel may rest on a firmer rule than the whole one did.
  const auto fails_alike = [&](const Record& record) {
    return whole.kernel ? signature_of(whole) == signature_of(record) : same_way(whole, record);
  };
  Record smallest = search.descend(path, fails_alike);
  if (path.empty()) {
    throw CannotRun("the case failed, but none of its trials fails in that way alone");
  }
  for (const auto deadline = seconds_from_now(seconds_to_shrink); Clock::now() < deadline;) {
    Record smaller = search.descend(path, fails_alike);
    if (!fails_alike(smaller)) {
      break;
    }
    smallest = std::move(smaller);
  }

  const bool survives = smallest.status == Status::fail;
  const auto reply = search.ask(search.trial(path, survives, true));
  if (survives ? !fails_alike(reply.record) : reply.record.status != Status::pass) {
    throw CannotRun(
        "the failure does not come every time, or comes before the case makes its own calls");
  }
  if (!reply.result.why_no_source.empty()) {
    throw CannotRun(reply.result.why_no_source);
  }
  if (reply.result.source.empty()) {
    throw CannotRun(fmt::format("clvet cannot yet write a program for this failure of {}: {}",
                                whole.impl, smallest.reason));
  }
  smallest.kernel = whole.kernel;
  smallest.reduced = whole.reduced;
  return {smallest, reply.result.source, reply.result.recipe};
}

}  // namespace clvet
