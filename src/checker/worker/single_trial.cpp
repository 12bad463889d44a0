// The steps of `clvet repro`: one trial or one of its smaller forms, and its reproducer.
#include "worker/outcome.hpp"

namespace clvet {
namespace {

void write_reproducer(const Session& session, bool has_result, RunTrial::Result& result) {
  result.recipe = session.implementation ? session.implementation->recipe() : Recipe();
  try {
    result.source = session.trial->reproducer(has_result);
  } catch (const Skip& skip) {
    result.why_no_source = skip.what();
  }
}

}  // namespace

void perform(Session& session, const RunTrial& command, Record& record, RunTrial::Result& result) {
  const Test& test = session.enter_case(command.id, Mode::check);
  session.context->other_kernel = command.other_kernel;
  Trials trials = test.prepare(*session.context);
  // The earlier trials draw their share of the case's random data.
  for (std::size_t i = 0; i < std::min(command.path.at(0), trials.size()); ++i) {
    catch_skip(trials[i]);
  }
  for (const std::size_t index : command.path) {
    trials = session.trial ? session.trial->smaller() : std::move(trials);
    result.exists = index < trials.size();
    if (!result.exists) {
      throw Skip("there is no such trial");
    }
    session.trial = trials[index]();
  }
  // This form stands if the run below ends in a refused call.
  if (command.writes_reproducer) {
    write_reproducer(session, false, result);
  }
  if (!command.runs) {
    return;
  }
  run(*session.trial);
  // The reference has run the case's own trials, and none of their smaller forms.
  const bool has_reference = command.reference && command.path.size() == 1;
  if (Verdict verdict = judge(*session.trial,
                              has_reference ? &command.reference->at(command.path[0]) : nullptr)) {
    record.fail(std::move(*verdict));
    if (command.writes_reproducer) {
      write_reproducer(session, true, result);
    }
  }
}

}  // namespace clvet
