#include "runner/benchmarks.hpp"

#include <span>

#include "harness/measure.hpp"
#include "platform/deadline.hpp"
#include "runner/case_runner.hpp"

namespace clvet {
namespace {

struct TimedLane {
  CaseRunner* runner;
  Record record;
};

Record second_try(CaseRunner& runner, Record first) {
  runner.renew();
  const Record second = runner.attempt(Mode::bench, first.id);
  runner.renew();
  return settle(std::move(first), second);
}

void add_round(TimedLane& timed_lane) {
  Record round = timed_lane.runner->ask_subject(TimeBenchmark{timed_lane.record.id}).record;
  if (round.status != Status::pass) {
    timed_lane.record = std::move(round);
    return;
  }
  Timing& timing = *timed_lane.record.timing;
  for (const auto kind : {&Timing::kernel, &Timing::full, &Timing::copy, &Timing::burst}) {
    const std::vector<double>& sample = (*round.timing).*kind;
    (timing.*kind).insert((timing.*kind).end(), sample.begin(), sample.end());
  }
  timing.steady = is_steady(timing.kernel) && is_steady(timing.full);
}

void time_interleaved(std::span<TimedLane> timed_lanes, double seconds) {
  const auto start = Clock::now();
  for (std::size_t round = 1;; ++round) {
    bool all_steady = true;
    bool any_timed = false;
    for (std::size_t turn = 0; turn < timed_lanes.size(); ++turn) {
      // The order rotates, so that none always follows the same other.
      TimedLane& timed_lane = timed_lanes[(round + turn) % timed_lanes.size()];
      if (timed_lane.record.timing) {
        add_round(timed_lane);
        any_timed = true;
        all_steady = all_steady && timed_lane.record.timing && timed_lane.record.timing->steady;
      }
    }
    const std::chrono::duration<double> each = (Clock::now() - start) / timed_lanes.size();
    if (!any_timed || enough_rounds(round, each.count(), all_steady, seconds)) {
      return;
    }
  }
}

void verify(std::span<TimedLane> timed_lanes, std::size_t jobs) {
  jobs = std::max<std::size_t>(jobs, 1);
  for (std::size_t first = 0; first < timed_lanes.size(); first += jobs) {
    const auto some = timed_lanes.subspan(first, std::min(jobs, timed_lanes.size() - first));
    std::vector<CaseRunner*> runners;
    std::ranges::transform(some, std::back_inserter(runners), &TimedLane::runner);
    side_by_side(runners, [&](std::size_t i) {
      some[i].record = runners[i]->attempt(Mode::bench, some[i].record.id);
    });
  }
}

// `slots` has a runner for each lane of the first case, then for each lane of the second, and so
// on.
void run_cases(const Plan& plan, std::deque<CaseRunner>& slots,
               std::span<const CaseId* const> cases, std::size_t jobs, double seconds,
               const RecordSink& sink) {
  const std::size_t lanes =
      plan.lanes_of(row_named(plan.worker_config.suites, cases[0]->suite())).size();
  std::vector<TimedLane> timed_lanes;
  for (std::size_t slot = 0; slot < cases.size() * lanes; ++slot) {
    if (!plan.is_finished(slots[slot].lane(), *cases[slot / lanes])) {
      timed_lanes.push_back({&slots[slot], {*cases[slot / lanes]}});
    }
  }
  verify(timed_lanes, jobs);
  for (auto first = timed_lanes.begin(); first != timed_lanes.end();) {
    const auto end = std::find_if(first, timed_lanes.end(), [&](const TimedLane& other) {
      return other.record.id != first->record.id;
    });
    time_interleaved({first, end}, seconds);
    for (; first != end; ++first) {
      Record& record = first->record;
      sink(is_finding(record.status) ? second_try(*first->runner, std::move(record)) : record);
    }
  }
}

}  // namespace

void run_benchmarks(const Plan& plan, std::size_t jobs, double seconds, const RecordSink& sink) {
  for (auto part = plan.selection.begin(); part != plan.selection.end();) {
    const Suite* suite = part->suite;
    std::vector<const CaseId*> cases;
    for (; part != plan.selection.end() && part->suite == suite; ++part) {
      for (const CaseId& id : part->cases) {
        cases.push_back(&id);
      }
    }
    const std::vector<const Lane*> lanes = plan.lanes_of(*suite);
    const std::size_t at_once = std::max<std::size_t>(jobs / lanes.size(), 1);
    std::deque<CaseRunner> slots;
    for (std::size_t slot = 0; slot < at_once * lanes.size(); ++slot) {
      slots.emplace_back(plan, *lanes[slot % lanes.size()]);
    }
    for (std::size_t first = 0; first < cases.size(); first += at_once) {
      run_cases(plan, slots,
                std::span(cases).subspan(first, std::min(at_once, cases.size() - first)), jobs,
                seconds, sink);
    }
  }
}

}  // namespace clvet
