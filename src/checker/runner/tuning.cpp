#include "runner/tuning.hpp"

#include <atomic>
#include <cmath>

#include "platform/deadline.hpp"
#include "runner/case_runner.hpp"
#include "runner/checks.hpp"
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

// The same benchmark at twice the size in each dimension that is not 1, or at half of it.
std::optional<CaseId> neighbor_of(const CaseId& id, bool is_larger) {
  const std::string size(id.at("size"));
  Strings sides = split(size, 'x');
  for (std::string& side : sides) {
    const std::uint64_t length = parse_unsigned(side).value_or(1);
    side = length == 1 ? side : std::to_string(is_larger ? 2 * length : length / 2);
  }
  std::string text = id.str();
  const std::string key = "/size=";
  text.replace(text.find(key) + key.size(), size.size(), join(sides, "x"));
  return text != id.str() ? std::optional(CaseId(text)) : std::nullopt;
}

// A worker, and the benchmark that it holds ready.
class Bench {
 public:
  Bench(const Plan& plan, const Lane& lane) : runner_(plan, lane) {}

  Reply ask(Action action, const CaseId& id, const Candidate& candidate) {
    if (action == Action::verify && ready_ == id.str()) {
      action = Action::recheck;
    }
    Reply reply = runner_.ask_subject({.action = action, .id = id, .candidate = candidate});
    const bool passed = reply.record.status == Status::pass;
    // A wrong kernel may have written anywhere.
    if (is_finding(reply.record.status)) {
      runner_.renew();
    }
    ready_ = passed && action != Action::check && action != Action::store ? id.str() : "";
    return reply;
  }

  CaseRunner& runner() { return runner_; }
  void forget() { ready_.clear(); }

 private:
  CaseRunner runner_;
  std::string ready_;
};

std::vector<CaseRunner*> first_of(std::deque<Bench>& benches, std::size_t count) {
  std::vector<CaseRunner*> runners(count);
  for (std::size_t i = 0; i < count; ++i) {
    runners[i] = &benches[i].runner();
  }
  return runners;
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
    for (const std::string& choice : kernel_.unvetted) {
      if (choice != kernel_.current) {
        try_round({choice});
      }
    }
    for (bool has_time = true; has_time && !search_.is_exhausted();) {
      const auto round_start = Clock::now();
      try_round(search_.next(benches_.size()));
      has_time = seconds_since(start) + seconds_since(round_start) < seconds * searching_part;
    }
    std::string outcome;
    Strings finalists;
    for (const auto& [time, choice] : search_.ranking()) {
      if (contains(finalists, choice)) {
        continue;
      }
      if (choice == kernel_.current || finalists.size() == most_finalists ||
          (!finalists.empty() && seconds_since(start) > seconds) || !outcome.empty()) {
        break;
      }
      finalists.push_back(choice);
      outcome = store_if_good(choice, seconds - seconds_since(start));
    }
    if (outcome.empty()) {
      outcome = "kept " + kernel_.current;
      if (!kernel_.unvetted.empty()) {
        store({kernel_.name, "", false, {kernel_.sizes}, kernel_.version});
        outcome += ", and dropped what was stored for an earlier version of the kernel";
      }
    }
    return fmt::format("{}: {} of {} tried on {}, {} rejected; {}", kernel_.name, tried_,
                       counted(kernel_.choices.size(), "choice"), id_.str(), rejected_, outcome);
  }

 private:
  // One choice at one benchmark.
  struct Measured {
    std::optional<double> time;  // the least, since other work on the machine only adds
    std::string sizes = {};      // at which the kernel was launched
    bool is_wrong = false;
  };

  struct Gain {
    double factor = 0;
    Measured choice;
  };

  // At the neighbouring sizes, only a wrong result or a crash counts against a choice.
  void note_failure(const CaseId& id, const std::string& choice, const Record& record,
                    Measured& measured) {
    measured.time.reset();
    measured.is_wrong = record.status == Status::fail || record.status == Status::crash;
    if (!choice.empty() && (id == id_ || measured.is_wrong)) {
      reject(choice, complaint(record));
    }
  }

  void reject(const std::string& choice, const std::string& cause) {
    ++rejected_;
    options_.on_progress(fmt::format("  {}  rejected: {}", choice, cause));
  }

  // Returns the file.
  std::string store(const Candidate& candidate) {
    const Reply stored = benches_.front().ask(Action::store, id_, candidate);
    if (stored.record.status != Status::pass) {
      throw std::runtime_error(stored.record.reason);
    }
    return stored.library.path;
  }

  // Returns what to say of it, or nothing if it was not stored.
  std::string store_if_good(const std::string& choice, double seconds) {
    const Gain gain = gain_of(id_, choice);
    if (gain.factor < least_gain) {
      return {};
    }
    // It is stored for the sizes between the smallest and the largest benchmark at which it wins.
    const auto deadline = seconds_from_now(seconds);
    Strings sizes = {gain.choice.sizes};
    std::array<CaseId, 2> ends = {id_, id_};
    for (const bool is_larger : {true, false}) {
      CaseId& end = ends.at(is_larger ? 1 : 0);
      for (auto next = neighbor_of(end, is_larger); next; next = neighbor_of(end, is_larger)) {
        const Gain there = gain_of(*next, choice);
        if (there.choice.is_wrong) {
          return {};
        }
        if (there.factor >= least_gain) {
          end = *next;
          sizes.push_back(there.choice.sizes);
        }
        // Each doubling may take eight times as long as the last.
        if (there.factor < least_gain || is_larger || Clock::now() > deadline) {
          break;
        }
      }
    }
    if (!passes_vetting(choice)) {
      return {};
    }
    const std::string path = store({kernel_.name, choice, false, sizes, kernel_.version});
    return fmt::format("stored {}, which is {:.2f}x as fast, for size {}{}, in {}", choice,
                       gain.factor, ends[0].at("size"),
                       ends[0] == ends[1] ? "" : " to " + std::string(ends[1].at("size")), path);
  }

  // Compiling and judging go on side by side. Each is then timed while the others are idle.
  std::vector<Measured> get_ready(const CaseId& id, const Strings& choices) {
    std::vector<Reply> replies(choices.size());
    side_by_side(first_of(benches_, choices.size()), [&](std::size_t i) {
      replies[i] = benches_[i].ask(Action::verify, id, {kernel_.name, choices[i]});
    });
    std::vector<Measured> all(choices.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const TunableKernel* used = find_named(replies[i].kernels, kernel_.name);
      if (replies[i].record.status != Status::pass) {
        note_failure(id, choices[i], replies[i].record, all[i]);
      } else if (used != nullptr || choices[i].empty()) {
        all[i] = {HUGE_VAL, used != nullptr ? used->sizes : ""};
      } else if (id == id_) {
        options_.on_progress(fmt::format("  {}  would not be used at this size", choices[i]));
      }
    }
    return all;
  }

  std::vector<Measured> measure(const CaseId& id, const Strings& choices, std::size_t rounds) {
    std::vector<Measured> all = get_ready(id, choices);
    for (std::size_t turn = 0; turn < rounds * choices.size(); ++turn) {
      const std::size_t i = turn % choices.size();
      if (!all[i].time) {
        continue;
      }
      const Record record = benches_[i].ask(Action::sample, id, {kernel_.name, choices[i]}).record;
      if (record.timing) {
        all[i].time = std::min(*all[i].time, record.timing->kernel.at(0));
      } else {
        note_failure(id, choices[i], record, all[i]);
      }
    }
    return all;
  }

  void try_round(const Strings& choices) {
    const std::vector<Measured> all = measure(id_, choices, 3);
    tried_ += choices.size();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (const std::optional<double> time = all[i].time) {
        search_.record(choices[i], *time);
        const bool is_best = search_.ranking().begin()->second == choices[i];
        options_.on_progress(fmt::format("  {}  {:.1f} us{}", choices[i], *time * 1e6,
                                         is_best ? "  best so far" : ""));
      }
    }
  }

  // Over what runs without it. Measured afresh and in turns, since the fastest of many may only
  // have been lucky.
  Gain gain_of(const CaseId& id, const std::string& choice) {
    for (Bench& bench : benches_) {
      bench.forget();
    }
    const std::vector<Measured> both = measure(id, {"", choice}, 9);
    return {both[0].time && both[1].time ? *both[0].time / *both[1].time : 0, both[1]};
  }

  bool passes_vetting(const std::string& choice) {
    std::vector<std::pair<Action, CaseId>> cases;
    const auto add = [&](const Strings& selectors, Mode mode, Action action) {
      for (const Selected& part : selectors.empty()
                                      ? Selection()
                                      : select_cases(plan_.worker_config.suites, selectors, mode)) {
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
    std::erase_if(kernels, [&](const TunableKernel& kernel) {
      return contains(done_, kernel.name + " " + kernel.sizes);
    });
    // A choice that takes ten times as long as the present one is as good as hung.
    Plan short_timeout = plan_;
    if (!options_.has_own_timeout) {
      short_timeout.worker_config.timeout = std::max(20.0, 10 * seconds_since(start));
    }
    std::deque<Bench> benches;
    const std::size_t jobs = options_.jobs > 0 ? options_.jobs : cores_up_to(most_tuning_jobs);
    // A finalist is timed against the present choice.
    while (benches.size() < std::max<std::size_t>(jobs, 2)) {
      benches.emplace_back(short_timeout, lane);
    }
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const double share =
          (seconds - seconds_since(start)) / static_cast<double>(kernels.size() - i);
      options_.on_progress(fmt::format("Tuning {} for {:.0f} s, after {:.0f} of {:.0f} s",
                                       kernels[i].name, std::max(share, 0.0), seconds_since(start_),
                                       options_.budget));
      options_.on_result(KernelTuner(short_timeout, benches, id, kernels[i], options_).run(share));
      done_.push_back(kernels[i].name + " " + kernels[i].sizes);
      ++outcome_.kernels;
    }
  }

  const Plan& plan_;
  const TuningOptions& options_;
  Clock::time_point start_ = Clock::now();
  Strings done_;
  TuningOutcome outcome_;
};

}  // namespace

TuningOutcome run_tuning(const Plan& plan, const TuningOptions& options) {
  return Tuner(plan, options).run();
}

}  // namespace clvet
