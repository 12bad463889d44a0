// Tunes an implementation's kernels, and stores each choice for the sizes at which it won.
#include "runner/tuning.hpp"

#include "platform/system.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// With less, the budget would go on setting up and vetting, so later cases are left out instead.
constexpr double least_seconds_for_a_case = 30;
constexpr std::size_t most_finalists = 3;
// Each worker holds a benchmark's data.
constexpr std::size_t most_tuning_jobs = 8;

// The same benchmark at twice the size in each dimension that is not 1, or at half of it.
std::optional<CaseId> neighbor_of(const CaseId& id, bool is_larger) {
  const std::string size(id.at(size_key));
  Strings sides = split(size, 'x');
  for (std::string& side : sides) {
    const std::uint64_t length = parse_unsigned(side).value_or(1);
    side = length == 1 ? side : std::to_string(is_larger ? 2 * length : length / 2);
  }
  std::string text = id.str();
  const std::string key = fmt::format("/{}=", size_key);
  text.replace(text.find(key) + key.size(), size.size(), join(sides, "x"));
  return text != id.str() ? std::optional(CaseId(text)) : std::nullopt;
}

// The tuning of one kernel, by the time of one case.
class KernelTuning {
 public:
  KernelTuning(const Plan& plan, const Lane& lane, const CaseId& id, const TunableKernel& kernel,
               const TuningOptions& options)
      : plan_(plan),
        lane_(lane),
        id_(id),
        kernel_(kernel),
        tuner_(plan, lane,
               std::max<std::size_t>(
                   options.jobs > 0 ? options.jobs : cores_up_to(most_tuning_jobs), 2),
               options.on_progress, options.on_progress) {}

  // Returns what became of it.
  std::string run(double seconds) {
    const auto deadline = seconds_from_now(seconds);
    Strings first = {kernel_.current};
    for (const std::string& choice : kernel_.unvetted) {
      add_unique(first, choice);
    }
    std::string outcome;
    std::size_t finalists = 0;
    for (const auto& [time, choice] :
         tuner_.search(first, kernel_.choices, at(id_),
                       derive_seed(plan_.header.seed, kernel_.name), seconds)) {
      if (choice == kernel_.current || !outcome.empty() || finalists == most_finalists ||
          (finalists++ > 0 && Clock::now() > deadline)) {
        break;
      }
      outcome = store_if_good(choice, deadline);
    }
    if (outcome.empty()) {
      outcome = "kept " + kernel_.current;
      if (!kernel_.unvetted.empty()) {
        store("", {kernel_.sizes});
        outcome += ", and dropped what was stored for an earlier version of the kernel";
      }
    }
    return fmt::format("{}: {} of {} tried on {}, {} rejected; {}", kernel_.name, tuner_.tried(),
                       counted(kernel_.choices.size(), "choice"), id_.str(), tuner_.rejected(),
                       outcome);
  }

 private:
  Tuner::CaseOf at(const CaseId& id) const {
    return [this, id](const std::string& choice) {
      return RunCase{id, Mode::bench, Candidate{kernel_.name, choice}};
    };
  }

  // Returns the file.
  std::string store(const std::string& choice, const Strings& sizes) const {
    const auto stored =
        CaseRunner(plan_, lane_)
            .ask_subject(StoreChoice{{kernel_.name, choice, false, sizes, kernel_.version}});
    if (stored.record.status != Status::pass) {
      throw std::runtime_error(stored.record.reason);
    }
    return stored.result;
  }

  // Returns what to say of it, or nothing if it was not stored.
  std::string store_if_good(const std::string& choice, Clock::time_point deadline) {
    const Tuner::Gain gain = tuner_.gain("", choice, at(id_));
    if (!gain.is_real()) {
      return {};
    }
    // It is stored for the sizes between the smallest and the largest benchmark at which it wins.
    Strings sizes = {gain.sizes};
    std::array<CaseId, 2> ends = {id_, id_};
    for (const bool is_larger : {true, false}) {
      CaseId& end = ends.at(is_larger ? 1 : 0);
      for (auto next = neighbor_of(end, is_larger); next && !tuner_.is_rejected(choice);
           next = neighbor_of(end, is_larger)) {
        const Tuner::Gain there = tuner_.gain("", choice, at(*next), true);
        if (there.is_real()) {
          end = *next;
          sizes.push_back(there.sizes);
        }
        // Each doubling may take eight times as long as the last.
        if (!there.is_real() || is_larger || Clock::now() > deadline) {
          break;
        }
      }
    }
    if (tuner_.is_rejected(choice) || !tuner_.vet(choice, vetting_cases(choice), true)) {
      return {};
    }
    return fmt::format("stored {}, which is {:.2f}x as fast, for size {}{}, in {}", choice,
                       gain.factor, ends[0].at(size_key),
                       ends[0] == ends[1] ? "" : " to " + std::string(ends[1].at(size_key)),
                       store(choice, sizes));
  }

  std::vector<RunCase> vetting_cases(const std::string& choice) const {
    std::vector<RunCase> cases;
    for (const Mode mode : {Mode::bench, Mode::check}) {
      const Strings& selectors = mode == Mode::bench ? kernel_.verified_by : kernel_.checked_by;
      for (const Selected& part : selectors.empty()
                                      ? Selection()
                                      : select_cases(plan_.worker_config.suites, selectors, mode)) {
        for (const CaseId& id : part.cases) {
          cases.push_back(
              {id, mode, Candidate{.kernel = kernel_.name, .choice = choice, .everywhere = true}});
        }
      }
    }
    return cases;
  }

  const Plan& plan_;
  const Lane& lane_;
  const CaseId& id_;
  const TunableKernel& kernel_;
  Tuner tuner_;
};

// Verifies the case as it stands, and returns the tunable kernels that it launches.
std::vector<TunableKernel> kernels_of(const Plan& plan, const Lane& lane, const CaseId& id,
                                      const TuningOptions& options, TuningOutcome& outcome) {
  CaseRunner runner(plan, lane);
  // This throws if the file cannot be written, before a search has a result to lose.
  runner.ask_subject(StoreChoice());
  const auto [record, result, skip_keys] = runner.attempt({id, Mode::bench, Candidate()});
  if (record.status != Status::pass) {
    outcome.has_findings = outcome.has_findings || is_finding(record.status);
    options.on_result("Not tuned: " + complaint(record));
  } else if (result.kernels.empty()) {
    options.on_result(id.str() + " launches no kernel that has parameters.");
  }
  return result.kernels;
}

}  // namespace

TuningOutcome tune_kernels(const Plan& plan, const TuningOptions& options) {
  const auto start = Clock::now();
  TuningOutcome outcome;
  std::set<std::string> done;
  const auto tune_case = [&](const Lane& lane, const CaseId& id, double seconds) {
    const auto case_start = Clock::now();
    std::vector<TunableKernel> kernels = kernels_of(plan, lane, id, options, outcome);
    std::erase_if(kernels, [&](const TunableKernel& kernel) {
      return !done.insert(kernel.name + " " + kernel.sizes).second;
    });
    // A choice that takes ten times as long as the present one is as good as hung.
    Plan with_short_timeout = plan;
    if (!options.has_own_timeout) {
      with_short_timeout.worker_config.timeout = std::max(20.0, 10 * seconds_since(case_start));
    }
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const double share =
          (seconds - seconds_since(case_start)) / static_cast<double>(kernels.size() - i);
      options.on_progress(fmt::format("Tuning {} for {:.0f} s, after {:.0f} of {:.0f} s",
                                      kernels[i].name, std::max(share, 0.0), seconds_since(start),
                                      options.budget));
      options.on_result(KernelTuning(with_short_timeout, lane, id, kernels[i], options).run(share));
      ++outcome.kernels;
    }
  };
  std::size_t left = plan.record_count();
  for (const Selected& part : plan.selection) {
    for (const CaseId& id : part.cases) {
      const double rest = options.budget - seconds_since(start);
      if (outcome.kernels > 0 && rest < least_seconds_for_a_case / 2) {
        options.on_result(fmt::format("The budget did not reach {}, from {} on.",
                                      counted(left, "case"), id.str()));
        return outcome;
      }
      const double share = std::max(rest / static_cast<double>(left--), least_seconds_for_a_case);
      tune_case(*plan.lanes_of(*part.suite).front(), id, std::min(share, rest));
    }
  }
  return outcome;
}

}  // namespace clvet
