#include "runner/benchmarks.hpp"

#include <span>

#include "harness/measure.hpp"
#include "platform/deadline.hpp"
#include "runner/case_runner.hpp"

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

void time_in_turns(std::span<Contestant> contestants, double seconds) {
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
    if (!any_timed || enough_rounds(round, each.count(), all_steady, seconds)) {
      return;
    }
  }
}

void verify(std::span<Contestant> contestants, std::size_t jobs) {
  const auto verify_one = [](Contestant& contestant) {
    contestant.record = contestant.examiner->attempt(Action::verify, contestant.record.id);
  };
  if (jobs <= 1) {
    std::ranges::for_each(contestants, verify_one);
    return;
  }
  for (std::size_t first = 0; first < contestants.size(); first += jobs) {
    const auto some = contestants.subspan(first, std::min(jobs, contestants.size() - first));
    std::vector<Examiner*> examiners;
    std::ranges::transform(some, std::back_inserter(examiners), &Contestant::examiner);
    side_by_side(examiners, [&](std::size_t i) { verify_one(some[i]); });
  }
}

// Each case has a seat for each lane, in that order.
void run_cases(const Plan& plan, std::deque<Examiner>& seats, std::span<const CaseId* const> cases,
               std::size_t jobs, double seconds, const RecordSink& sink) {
  const std::size_t lanes =
      plan.lanes_of(row_named(plan.workshop.suites, cases[0]->suite())).size();
  std::vector<Contestant> contestants;
  for (std::size_t seat = 0; seat < cases.size() * lanes; ++seat) {
    if (!plan.is_finished(seats[seat].lane(), *cases[seat / lanes])) {
      contestants.push_back({&seats[seat], {*cases[seat / lanes]}});
    }
  }
  verify(contestants, jobs);
  for (auto first = contestants.begin(); first != contestants.end();) {
    const auto end = std::find_if(first, contestants.end(), [&](const Contestant& other) {
      return other.record.id != first->record.id;
    });
    time_in_turns({first, end}, seconds);
    for (; first != end; ++first) {
      Record& record = first->record;
      sink(is_finding(record.status) ? second_try(*first->examiner, std::move(record)) : record);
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
    std::deque<Examiner> seats;
    for (std::size_t seat = 0; seat < at_once * lanes.size(); ++seat) {
      seats.emplace_back(plan, *lanes[seat % lanes.size()]);
    }
    for (std::size_t first = 0; first < cases.size(); first += at_once) {
      run_cases(plan, seats,
                std::span(cases).subspan(first, std::min(at_once, cases.size() - first)), jobs,
                seconds, sink);
    }
  }
}

}  // namespace clvet
