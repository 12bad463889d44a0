#include "runner/benchmarks.hpp"

#include "harness/measure.hpp"
#include "runner/channel.hpp"
#include "runner/examiner.hpp"

namespace clvet {
namespace {

struct Contestant {
  Examiner* examiner;
  Record record;
};

Record second_try(Examiner& examiner, Record first) {
  examiner.renew();
  const Record second = examiner.attempt(Action::verify, first.id);
  examiner.renew();
  return settle(std::move(first), second);
}

void add_round(Contestant& contestant) {
  Record round = contestant.examiner->attempt(Action::sample, contestant.record.id);
  if (round.status != Status::pass) {
    contestant.record = std::move(round);
    return;
  }
  Timing& timing = *contestant.record.timing;
  for (const auto kind : {&Timing::kernel, &Timing::full, &Timing::copy}) {
    const std::vector<double>& sample = (*round.timing).*kind;
    (timing.*kind).insert((timing.*kind).end(), sample.begin(), sample.end());
  }
  timing.steady = is_steady(timing.kernel) && is_steady(timing.full);
}

void time_in_turns(std::vector<Contestant>& contestants) {
  const auto start = Clock::now();
  for (std::size_t round = 1;; ++round) {
    bool all_steady = true;
    bool any_timed = false;
    for (std::size_t turn = 0; turn < contestants.size(); ++turn) {
      // The order rotates, so that none always follows the same other.
      Contestant& contestant = contestants[(round + turn) % contestants.size()];
      if (contestant.record.timing) {
        add_round(contestant);
        any_timed = true;
        all_steady = all_steady && contestant.record.timing && contestant.record.timing->steady;
      }
    }
    const std::chrono::duration<double> each = (Clock::now() - start) / contestants.size();
    if (!any_timed || enough_rounds(round, each.count(), all_steady)) {
      return;
    }
  }
}

void run_case(const Plan& plan, std::deque<Examiner>& examiners, const CaseId& id,
              const RecordSink& sink) {
  std::vector<Contestant> contestants;
  contestants.reserve(examiners.size());
  for (Examiner& examiner : examiners) {
    if (!plan.is_finished(examiner.lane(), id)) {
      contestants.push_back({&examiner, examiner.attempt(Action::verify, id)});
    }
  }
  if (contestants.empty()) {
    return;
  }
  time_in_turns(contestants);
  for (auto& [examiner, record] : contestants) {
    sink(is_finding(record.status) ? second_try(*examiner, std::move(record)) : record);
  }
}

}  // namespace

void run_benchmarks(const Plan& plan, const RecordSink& sink) {
  const Suite* suite = nullptr;
  std::deque<Examiner> examiners;
  for (const Selected& part : plan.selection) {
    if (std::exchange(suite, part.suite) != part.suite) {
      examiners.clear();
      for (const Lane* lane : plan.lanes_of(*suite)) {
        examiners.emplace_back(plan, *lane);
      }
    }
    for (const CaseId& id : part.cases) {
      run_case(plan, examiners, id, sink);
    }
  }
}

}  // namespace clvet
