#include "runner/tuning.hpp"

#include <atomic>

#include "runner/channel.hpp"
#include "runner/checks.hpp"
#include "runner/examiner.hpp"
#include "runner/search.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// With less, the budget would go on setting up and vetting, so later cases are left out instead.
constexpr double least_share = 30;
constexpr std::size_t most_finalists = 3;
// Each worker holds a benchmark's data.
constexpr std::size_t most_tuning_jobs = 8;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::string complaint(const Record& record) {
  return fmt::format("{} in {}: {}", name_of(record.status), record.id.str(), record.reason);
}

// A worker, and the benchmark that it holds ready.
class Bench {
 public:
  Bench(const Plan& plan, const Lane& lane) : examiner_(plan, lane) {}

  Reply ask(Action action, const CaseId& id, const Candidate& candidate) {
    if (action == Action::verify && ready_ == id.str()) {
      action = Action::recheck;
    }
    Reply reply = examiner_.ask_subject({.action = action, .id = id, .candidate = candidate});
    const bool passed = reply.record.status == Status::pass;
    // A wrong kernel may have written anywhere.
    if (is_finding(reply.record.status)) {
      examiner_.renew();
    }
    ready_ = passed && action != Action::check && action != Action::store ? id.str() : "";
    return reply;
  }

  Examiner& examiner() { return examiner_; }
  void forget() { ready_.clear(); }

 private:
  Examiner examiner_;
  std::string ready_;
};

std::vector<Examiner*> first_of(std::deque<Bench>& benches, std::size_t count) {
  std::vector<Examiner*> examiners(count);
  for (std::size_t i = 0; i < count; ++i) {
    examiners[i] = &benches[i].examiner();
  }
  return examiners;
}

// The tuning of one kernel, by the time of one case.
class KernelTuner {
 public:
  KernelTuner(const Plan& plan, std::deque<Bench>& benches, const CaseId& id,
              const TunableKernel& kernel, const TuningOptions& options)
      : plan_(plan),
        benches_(benches),
        id_(id),
        kernel_(kernel),
        options_(options),
        search_(kernel.choices, kernel.current, derive_seed(plan.header.seed, kernel.name)) {}

  // Returns what became of it.
  std::string run(double seconds) {
    const auto start = Clock::now();
    try_round({kernel_.current});
    for (bool has_time = true; has_time && !search_.is_exhausted();) {
      const auto round_start = Clock::now();
      try_round(search_.next(benches_.size()));
      has_time = seconds_since(start) + seconds_since(round_start) < seconds * searching_part;
    }
    std::string outcome = "kept " + kernel_.current;
    std::size_t finalists = 0;
    for (const auto& [time, choice] : search_.ranking()) {
      if (choice == kernel_.current || ++finalists > most_finalists ||
          (finalists > 1 && seconds_since(start) > seconds)) {
        break;
      }
      if (const double gain = gain_of(choice); gain >= least_gain && passes_vetting(choice)) {
        const Reply stored = benches_.front().ask(Action::store, id_, {kernel_.name, choice});
        if (stored.record.status != Status::pass) {
          throw std::runtime_error(stored.record.reason);
        }
        outcome = fmt::format("stored {}, which is {:.2f}x as fast, in {}", choice, gain,
                              stored.library.path);
        break;
      }
    }
    return fmt::format("{}: {} of {} tried on {}, {} rejected; {}", kernel_.name, tried_,
                       counted(kernel_.choices.size(), "choice"), id_.str(), rejected_, outcome);
  }

 private:
  void reject(const std::string& choice, const std::string& cause) {
    ++rejected_;
    options_.on_progress(fmt::format("  {}  rejected: {}", choice, cause));
  }

  // Compiling and judging go on side by side. Each is then timed while the others are idle.
  std::vector<Bench*> get_ready(const Words& choices) {
    std::vector<Reply> replies(choices.size());
    side_by_side(first_of(benches_, choices.size()), [&](std::size_t i) {
      replies[i] = benches_[i].ask(Action::verify, id_, {kernel_.name, choices[i]});
    });
    std::vector<Bench*> ready(choices.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (replies[i].record.status != Status::pass) {
        reject(choices[i], complaint(replies[i].record));
      } else if (find_named(replies[i].kernels, kernel_.name) == nullptr) {
        options_.on_progress(fmt::format("  {}  would not be used at this size", choices[i]));
      } else {
        ready[i] = &benches_[i];
      }
    }
    return ready;
  }

  // The least time of each, since other work on the machine only adds; none for one that fails.
  std::vector<std::optional<double>> measure(const Words& choices, std::size_t rounds) {
    std::vector<Bench*> ready = get_ready(choices);
    std::vector<std::vector<double>> samples(choices.size());
    for (std::size_t turn = 0; turn < rounds * choices.size(); ++turn) {
      const std::size_t i = turn % choices.size();
      if (ready[i] == nullptr) {
        continue;
      }
      const Record record = ready[i]->ask(Action::sample, id_, {kernel_.name, choices[i]}).record;
      if (record.timing) {
        samples[i].push_back(record.timing->kernel.at(0));
      } else {
        reject(choices[i], complaint(record));
        ready[i] = nullptr;
      }
    }
    std::vector<std::optional<double>> times;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      times.push_back(ready[i] != nullptr ? std::optional(std::ranges::min(samples[i]))
                                          : std::nullopt);
    }
    return times;
  }

  void try_round(const Words& choices) {
    const std::vector<std::optional<double>> times = measure(choices, 3);
    tried_ += choices.size();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (const std::optional<double> time = times[i]) {
        search_.record(choices[i], *time);
        const bool is_best = search_.ranking().begin()->second == choices[i];
        options_.on_progress(fmt::format("  {}  {:.1f} us{}", choices[i], *time * 1e6,
                                         is_best ? "  best so far" : ""));
      }
    }
  }

  // Measured afresh and in turns, since the fastest of many may only have been lucky.
  double gain_of(const std::string& choice) {
    for (Bench& bench : benches_) {
      bench.forget();
    }
    const auto times = measure({kernel_.current, choice}, 9);
    return times[0] && times[1] ? times[0].value_or(0) / times[1].value_or(1) : 0;
  }

  bool passes_vetting(const std::string& choice) {
    std::vector<std::pair<Action, CaseId>> cases;
    const auto add = [&](const Words& selectors, Mode mode, Action action) {
      for (const Selected& part :
           selectors.empty() ? Selection() : select_cases(plan_.workshop.suites, selectors, mode)) {
        for (const CaseId& id : part.cases) {
          cases.emplace_back(action, id);
        }
      }
    };
    add(kernel_.verified_by, Mode::bench, Action::verify);
    add(kernel_.checked_by, Mode::check, Action::check);
    options_.on_progress(fmt::format("  {}  vetting on {}", choice, counted(cases.size(), "case")));
    std::atomic<std::size_t> next = 0;
    std::vector<std::optional<Record>> findings(benches_.size());
    side_by_side(first_of(benches_, benches_.size()), [&](std::size_t worker) {
      for (std::size_t i = next++; i < cases.size(); i = next++) {
        const Candidate everywhere = {kernel_.name, choice, true};
        Record record = benches_[worker].ask(cases[i].first, cases[i].second, everywhere).record;
        if (record.status != Status::pass && record.status != Status::skip) {
          findings[worker] = std::move(record);
          next = cases.size();
        }
      }
    });
    for (const std::optional<Record>& finding : findings) {
      if (finding) {
        reject(choice, complaint(*finding));
        return false;
      }
    }
    return true;
  }

  const Plan& plan_;
  std::deque<Bench>& benches_;
  const CaseId& id_;
  const TunableKernel& kernel_;
  const TuningOptions& options_;
  Search search_;
  std::size_t tried_ = 0;
  std::size_t rejected_ = 0;
};

class Tuner {
 public:
  Tuner(const Plan& plan, const TuningOptions& options) : plan_(plan), options_(options) {}

  TuningOutcome run() {
    std::size_t left = plan_.record_count();
    for (const Selected& part : plan_.selection) {
      for (const CaseId& id : part.cases) {
        const double rest = options_.budget - seconds_since(start_);
        if (outcome_.kernels > 0 && rest < least_share / 2) {
          options_.on_result(fmt::format("The budget did not reach {}, from {} on.",
                                         counted(left, "case"), id.str()));
          return outcome_;
        }
        const double share = std::max(rest / static_cast<double>(left--), least_share);
        tune_case(*plan_.lanes_of(*part.suite).front(), id, std::min(share, rest));
      }
    }
    return outcome_;
  }

 private:
  // The kernels that the case launches. They are verified as they stand.
  std::vector<TunableKernel> survey(const Lane& lane, const CaseId& id) {
    Bench bench(plan_, lane);
    // Before the search, so that its result cannot be lost.
    if (const Reply store = bench.ask(Action::store, id, {}); !store.bad_input.empty()) {
      throw UsageError(store.bad_input);
    }
    const Reply reply = bench.ask(Action::survey, id, {});
    if (reply.record.status != Status::pass) {
      outcome_.has_findings = outcome_.has_findings || is_finding(reply.record.status);
      options_.on_result("Not tuned: " + complaint(reply.record));
    } else if (reply.kernels.empty()) {
      options_.on_result(id.str() + " launches no kernel that has parameters.");
    }
    return reply.kernels;
  }

  void tune_case(const Lane& lane, const CaseId& id, double seconds) {
    const auto start = Clock::now();
    std::vector<TunableKernel> kernels = survey(lane, id);
    std::erase_if(kernels,
                  [&](const TunableKernel& kernel) { return contains(done_, kernel.name); });
    // A choice that takes ten times as long as the present one is as good as hung.
    Plan impatient = plan_;
    if (!options_.has_own_timeout) {
      impatient.workshop.timeout = std::max(20.0, 10 * seconds_since(start));
    }
    std::deque<Bench> benches;
    const std::size_t jobs = options_.jobs > 0 ? options_.jobs : cores_up_to(most_tuning_jobs);
    // A finalist is timed against the present choice.
    while (benches.size() < std::max<std::size_t>(jobs, 2)) {
      benches.emplace_back(impatient, lane);
    }
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const double share =
          (seconds - seconds_since(start)) / static_cast<double>(kernels.size() - i);
      options_.on_progress(fmt::format("Tuning {} for {:.0f} s, after {:.0f} of {:.0f} s",
                                       kernels[i].name, std::max(share, 0.0), seconds_since(start_),
                                       options_.budget));
      options_.on_result(KernelTuner(impatient, benches, id, kernels[i], options_).run(share));
      done_.push_back(kernels[i].name);
      ++outcome_.kernels;
    }
  }

  const Plan& plan_;
  const TuningOptions& options_;
  Clock::time_point start_ = Clock::now();
  Words done_;
  TuningOutcome outcome_;
};

}  // namespace

TuningOutcome run_tuning(const Plan& plan, const TuningOptions& options) {
  return Tuner(plan, options).run();
}

}  // namespace clvet
