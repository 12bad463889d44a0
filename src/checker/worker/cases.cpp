// Judges whole cases, and times the benchmarks among them.
#include <deque>

#include "harness/measure.hpp"
#include "harness/tunable.hpp"
#include "worker/outcome.hpp"

namespace clvet {
namespace {

// Runs a case's trials in order. Under the GPU's lock it runs a few at once, ahead of their
// judging.
class TrialQueue {
 public:
  TrialQueue(Session& session, const Trials& trials, bool uses_lock)
      : session_(session), rest_(trials), uses_lock_(uses_lock) {}

  // Makes the next trial the session's and runs it, or throws what stopped it.
  void run_next() {
    session_.trial.reset();
    const auto rest = std::exchange(rest_, rest_.subspan(1));
    if (!uses_lock_) {
      session_.trial = rest.front()();
      const double seconds = run(*session_.trial);
      first_call = first_call == 0 ? seconds : first_call;
      return;
    }
    if (ahead_.empty()) {
      run_ahead(rest.first(std::min(rest.size(), most_ahead)));
    }
    Ran next = std::move(ahead_.front());
    ahead_.pop_front();
    session_.trial = std::move(next.trial);
    if (next.error) {
      std::rethrow_exception(next.error);
    }
  }

  double first_call = 0;  // seconds

 private:
  static constexpr std::size_t most_ahead = 4;

  struct Ran {
    std::unique_ptr<Trial> trial;
    std::exception_ptr error;
  };

  // No trial runs after one that throws anything but a skip.
  void run_ahead(std::span<const Trials::value_type> trials) {
    for (std::size_t i = 0; i < trials.size() && (i == 0 || !ahead_.back().error); ++i) {
      Ran& next = ahead_.emplace_back();
      try {
        next.trial = trials[i]();
        next.trial->upload();
      } catch (...) {
        next.error = std::current_exception();
      }
    }
    session_.with_gpu_lock([&] {
      for (auto next = ahead_.begin(); next != ahead_.end() && !next->error; ++next) {
        try {
          next->error = catch_skip([&] {
            next->trial->launch();
            next->trial->download();
          });
        } catch (...) {
          next->error = std::current_exception();
          return;
        }
      }
    });
  }

  Session& session_;
  std::span<const Trials::value_type> rest_;
  bool uses_lock_;
  std::deque<Ran> ahead_;
};

// Judges the trials in turn, and returns the failure that has the strongest basis.
Verdict judge_all(Session& session, const Test& test, const RunCase& command, Record& record,
                  std::vector<Bytes>& outputs) {
  const bool is_benchmark = command.mode == Mode::bench;
  const Trials trials = (is_benchmark ? test.benchmark->prepare : test.prepare)(*session.context);
  if (trials.empty()) {
    throw std::logic_error("the case has no trials");
  }
  // No trial may run on past a failure that could have damaged the process.
  TrialQueue queue(session, trials, session.with_gpu_lock && !test.policy.may_corrupt_heap);
  Verdict worst;
  std::exception_ptr first_skip;
  // A failure on a weak basis must not hide one on a stronger, which --fail-on may be waiting for.
  for (std::size_t i = 0; i < trials.size() && !(worst && worst->basis == Basis::spec); ++i) {
    Verdict verdict;
    const std::exception_ptr skip = catch_skip([&] {
      queue.run_next();
      // A skipped trial may have drawn fewer random numbers than the reference's did, so the oracle
      // judges the trials after it.
      verdict = judge(*session.trial,
                      command.reference && !first_skip ? &command.reference->at(i) : nullptr);
      if (command.is_reference) {
        outputs.push_back(session.trial->outputs());
      }
    });
    first_skip = first_skip ? first_skip : skip;
    if (verdict && (!worst || verdict->basis < worst->basis)) {
      worst = std::move(verdict);
    }
    if (session.with_gpu_lock && !worst && !skip) {
      session.kept.try_emplace(&test, std::move(session.trial));
    }
  }
  // A failure outranks a skip, and a case of which a part was skipped has not passed.
  if (first_skip && !worst) {
    std::rethrow_exception(first_skip);
  }
  if (!worst && is_benchmark && !command.is_reference) {
    record.timing = {.work = session.trial->work(), .first_call = queue.first_call};
  }
  return worst;
}

// Verifies the other things that are timed: the round trip and the copy kernel.
Verdict verify_other_timings(Session& session, const Test& test, const RunCase& command) {
  session.trial->upload();
  session.trial->round_trip();
  Verdict verdict = judge(*session.trial, command.reference ? &command.reference->back() : nullptr);
  if (verdict || !test.benchmark->bound_by_memory) {
    return verdict;
  }
  session.copy = copy_trial(*session.device, session.trial->work().bytes);
  run(*session.copy);
  return judge(*session.copy, nullptr);
}

Tunable& try_out(Session& session, const Candidate& candidate) {
  session.set_up();
  auto& tunable = dynamic_cast<Tunable&>(*session.implementation);
  tunable.try_out(candidate);
  return tunable;
}

}  // namespace

void perform(Session& session, const RunCase& command, Record& record, RunCase::Result& result) {
  Tunable* tunable = command.candidate ? &try_out(session, *command.candidate) : nullptr;
  const Test& test = session.enter_case(command.id, command.mode);
  session.context->is_reference = command.is_reference;
  Verdict verdict = judge_all(session, test, command, record, result.outputs);
  if (!record.timing) {
    session.trial.reset();
  } else if (!session.on_host && tunable == nullptr) {
    verdict = verify_other_timings(session, test, command);
  }
  record.measurements = session.context->measurements;
  if (verdict) {
    record.fail(std::move(*verdict));
  } else if (tunable != nullptr) {
    result.kernels = tunable->kernels_used(command.id, command.candidate->kernel.empty());
  }
}

void perform(Session& session, const RecheckBenchmark& command, Record& record,
             RunCase::Result& result) {
  Tunable& tunable = try_out(session, command.candidate);
  run(*session.trial);
  if (Verdict verdict = judge(*session.trial, nullptr)) {
    record.fail(std::move(*verdict));
  } else {
    result.kernels = tunable.kernels_used(command.id, false);
  }
}

void perform(Session& session, const TimeBenchmark& command, Record& record,
             std::monostate& /*result*/) {
  Timing& timing = record.timing.emplace();
  timing.kernel.push_back(take_sample([&] { session.trial->launch(); }));
  if (const auto burst = command.kernel_only ? nullptr : session.trial->burst()) {
    timing.burst.push_back(session.on_host ? timing.kernel.front()
                                           : take_burst_sample(burst, timing.kernel.front()));
  }
  if (session.copy && !command.kernel_only) {
    timing.copy.push_back(take_sample([&] { session.copy->launch(); }));
  }
  timing.full.push_back(session.on_host || command.kernel_only
                            ? timing.kernel.front()
                            : take_sample([&] { session.trial->round_trip(); }));
}

}  // namespace clvet
