#include "runner/tuner.hpp"

#include <atomic>
#include <cmath>

#include "runner/search.hpp"
#include "text/format.hpp"

namespace clvet {

std::string complaint(const Record& record) {
  return fmt::format("{} in {}: {}", name_of(record.status), record.id.str(), record.reason);
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Answer<RunCase> Tuner::Slot::run(const RunCase& command) {
  Answer<RunCase> answer;
  if (command.candidate && ready == command.id) {
    auto again = runner.ask_subject(RecheckBenchmark{command.id, *command.candidate});
    answer = {std::move(again.record), std::move(again.result)};
  } else {
    answer = runner.attempt(command);
  }
  // A wrong kernel may have written anywhere.
  if (is_finding(answer.record.status)) {
    runner.renew();
  }
  const bool holds_it = answer.record.status == Status::pass && command.mode == Mode::bench;
  ready = holds_it ? std::optional(command.id) : std::nullopt;
  return answer;
}

Tuner::Tuner(const Plan& plan, const Lane& lane, std::size_t jobs, Say on_progress,
             Say on_rejection)
    : jobs_(jobs), on_progress_(std::move(on_progress)), on_rejection_(std::move(on_rejection)) {
  // `gain` needs two.
  while (slots_.size() < std::max<std::size_t>(jobs, 2)) {
    slots_.push_back({{plan, lane}});
  }
}

void Tuner::for_each_slot(std::size_t count, const std::function<void(std::size_t)>& task) {
  for (std::size_t first = 0; first < count; first += jobs_) {
    std::vector<CaseRunner*> runners;
    for (std::size_t i = first; i < std::min(first + jobs_, count); ++i) {
      runners.push_back(&slots_[i].runner);
    }
    side_by_side(runners, [&](std::size_t i) { task(first + i); });
  }
}

void Tuner::reject(const std::string& choice, const Record& record) {
  rejected_.insert(choice);
  if (is_finding(record.status)) {
    wrong_.push_back(choice);
  }
  on_rejection_(fmt::format("  {}  rejected: {}", choice, complaint(record)));
}

std::vector<Tuner::Timed> Tuner::measure(const Strings& choices, const CaseOf& case_of,
                                         std::size_t samples) {
  std::vector<Timed> all(choices.size());
  for_each_slot(choices.size(), [&](std::size_t i) {
    const RunCase command = case_of(choices[i]);
    const Answer<RunCase> answer = slots_[i].run(command);
    const Candidate candidate = command.candidate.value_or(Candidate());
    const TunableKernel* used = find_named(answer.result.kernels, candidate.kernel);
    if (answer.record.status != Status::pass) {
      all[i].failure = answer.record;
    } else if (used != nullptr || candidate.choice.empty()) {
      all[i] = {HUGE_VAL, used != nullptr ? used->sizes : ""};
    }
  });
  for (std::size_t step = 0; step < samples * choices.size(); ++step) {
    const std::size_t i = step % choices.size();
    if (!all[i].time) {
      continue;
    }
    const Record record =
        slots_[i].runner.ask_subject(TimeBenchmark{*slots_[i].ready, true}).record;
    if (record.timing) {
      all[i].time = std::min(*all[i].time, record.timing->kernel.at(0));
    } else {
      all[i] = {.failure = record};
      slots_[i].ready.reset();
    }
  }
  return all;
}

std::multimap<double, std::string> Tuner::search(const Strings& first, const Strings& choices,
                                                 const CaseOf& case_of, std::uint64_t seed,
                                                 double seconds) {
  constexpr double searching_part = 0.7;  // the rest of the time is for vetting
  constexpr std::size_t samples = 3;
  const auto start = Clock::now();
  Strings rest = choices;
  std::erase_if(rest, [&](const std::string& choice) { return contains(first, choice); });
  Search order(rest, first.front(), seed);
  const auto try_round = [&](const Strings& round) {
    const std::vector<Timed> all = measure(round, case_of, samples);
    tried_ += round.size();
    for (std::size_t i = 0; i < round.size(); ++i) {
      if (all[i].failure) {
        reject(round[i], *all[i].failure);
      } else if (const std::optional<double> time = all[i].time) {
        order.record(round[i], *time);
        const bool is_best = order.ranking().begin()->second == round[i];
        on_progress_(fmt::format("  {}  {:.1f} us{}", round[i], *time * 1e6,
                                 is_best ? "  best so far" : ""));
      } else {
        on_progress_(fmt::format("  {}  would not be used at this size", round[i]));
      }
    }
  };
  for (const std::string& choice : first) {
    try_round({choice});
  }
  for (bool has_time = true; has_time && !order.is_exhausted();) {
    const auto round_start = Clock::now();
    try_round(order.next(jobs_));
    has_time = seconds_since(start) + seconds_since(round_start) < seconds * searching_part;
  }
  return order.ranking();
}

Tuner::Gain Tuner::gain(const std::string& usual, const std::string& choice, const CaseOf& case_of,
                        bool optional) {
  constexpr std::size_t samples = 9;
  for (Slot& slot : slots_) {
    slot.ready.reset();
  }
  const std::vector<Timed> both = measure({usual, choice}, case_of, samples);
  if (const std::optional<Record>& failure = both[1].failure;
      failure &&
      (!optional || failure->status == Status::fail || failure->status == Status::crash)) {
    reject(choice, *failure);
  }
  return {both[0].time && both[1].time ? *both[0].time / *both[1].time : 0, both[1].sizes};
}

bool Tuner::vet(const std::string& choice, const std::vector<RunCase>& cases, bool skips_pass) {
  on_progress_(fmt::format("  {}  vetting on {}", choice, counted(cases.size(), "case")));
  std::atomic<std::size_t> next = 0;
  std::vector<std::optional<Record>> failures(jobs_);
  for_each_slot(jobs_, [&](std::size_t slot) {
    for (std::size_t i = next++; i < cases.size(); i = next++) {
      Record record = slots_[slot].run(cases[i]).record;
      // A host that has no simulator can still tune.
      const bool may_skip = skips_pass || is_simulator_case(record.id);
      if (record.status != Status::pass && !(may_skip && record.status == Status::skip)) {
        failures[slot] = std::move(record);
        next = cases.size();
      }
    }
  });
  const auto failure =
      std::ranges::find_if(failures, [](const auto& one) { return one.has_value(); });
  if (failure != failures.end()) {
    reject(choice, **failure);
  }
  return failure == failures.end();
}

}  // namespace clvet
