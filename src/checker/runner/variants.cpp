#include "runner/variants.hpp"

#include <cmath>
#include <set>

#include "platform/channel.hpp"
#include "platform/deadline.hpp"
#include "runner/case_runner.hpp"
#include "runner/search.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// "tile=8 rows=2".
std::string variant_of(const Benchmark& benchmark, const CaseId& id) {
  Strings words;
  for (const Axis& axis : benchmark.variants) {
    words.push_back(fmt::format("{}={}", axis.key, id.at(axis.key)));
  }
  return join(words, " ");
}

// The id less its variant.
std::string problem_of(const Benchmark& benchmark, const CaseId& id) {
  CaseId problem(id.suite(), id.test());
  for (const auto& [key, value] : id.pairs()) {
    if (std::ranges::count(benchmark.variants, key, &Axis::key) == 0) {
      problem = problem.with(key, value);
    }
  }
  return problem.str();
}

// The values of a case's axes and variants, less those that `size` stands for.
Strings choices_of(const Benchmark& benchmark, const CaseId& id) {
  Strings values;
  for (const std::vector<Axis>* axes : {&benchmark.axes, &benchmark.variants}) {
    for (const Axis& axis : *axes) {
      values.emplace_back(id.at(axis.key));
    }
  }
  return values;
}

// The cases of `check` that can pass, at all of the file's sizes, by their other choices.
using ChecksByChoice = std::map<Strings, std::vector<CaseId>>;

ChecksByChoice checks_by_choice(const Test& test) {
  ChecksByChoice checks;
  for (CaseId& id : test.cases()) {
    if (test.origin->judges(id)) {
      std::vector<CaseId>& alike = checks[choices_of(*test.benchmark, id)];
      alike.push_back(std::move(id));
    }
  }
  return checks;
}

// One problem at one size.
struct TimedProblem {
  const Selected* part;
  std::string name;
  std::vector<CaseId> cases;  // one for each variant
};

class VariantSearch {
 public:
  VariantSearch(const Plan& plan, const TimedProblem& problem, const ChecksByChoice& checks,
                const TuningOptions& options)
      : plan_(plan),
        checks_(checks),
        problem_(problem.name),
        options_(options),
        test_(*problem.part->test),
        runner_(plan, *plan.lanes_of(*problem.part->suite).front()) {
    for (const CaseId& id : problem.cases) {
      // One that the file's `where` never admits is no variant at all.
      if (checks.contains(choices_of(*test_.benchmark, id))) {
        ids_[variants_.emplace_back(variant_of(*test_.benchmark, id))] = id;
      }
    }
  }

  void run(double seconds, TuningOutcome& outcome) {
    if (variants_.empty()) {
      return;
    }
    options_.on_progress(fmt::format("Tuning {} for up to {:.0f} s", problem_, seconds));
    const auto deadline = seconds_from_now(seconds * searching_part);
    const std::string& usual = variants_.front();
    Search search(variants_, usual, derive_seed(plan_.header.seed, problem_));
    std::size_t tried = 0;
    for (Strings next = {usual}; !next.empty();
         next = Clock::now() < deadline ? search.next(1) : Strings()) {
      ++tried;
      if (const std::optional<double> time = measure(next.front())) {
        search.record(next.front(), *time);
        options_.on_progress(fmt::format("  {}  {:.1f} us", next.front(), *time * 1e6));
      }
    }
    const std::string offer = choose(search, usual);
    options_.on_result(fmt::format("{}: {} of {} tried, {} rejected; {}", problem_, tried,
                                   counted(variants_.size(), "variant"), rejected_.size(),
                                   offer.empty() ? "none can be offered" : offer));
    if (const Strings& unjudged = test_.origin->unjudged; !offer.empty() && !unjudged.empty()) {
      options_.on_result(fmt::format(
          "The file has no reference for {}, so there its variants were only shown to agree.",
          join(unjudged, ", ")));
    }
    outcome.kernels += offer.empty() ? 0 : 1;
    outcome.has_findings =
        outcome.has_findings || contains(wrong_, usual) || (offer.empty() && !wrong_.empty());
  }

 private:
  // A skip rejects too: what was not shown to be right is not offered.
  bool accepts(const std::string& variant, const Record& record) {
    if (record.status == Status::pass) {
      return true;
    }
    rejected_.insert(variant);
    if (is_finding(record.status)) {
      wrong_.push_back(variant);
      // It may have written anywhere.
      runner_.renew();
    }
    options_.on_result(fmt::format("  {}  rejected: {} in {}: {}", variant, name_of(record.status),
                                   record.id.str(), record.reason));
    return false;
  }

  // The least of a few samples, since other work on the machine only adds.
  std::optional<double> measure(const std::string& variant) {
    constexpr int samples = 5;
    if (!accepts(variant, runner_.attempt(Action::verify, ids_.at(variant)))) {
      return std::nullopt;
    }
    double least = HUGE_VAL;
    for (int i = 0; i < samples; ++i) {
      const Record record = runner_.attempt(Action::sample, ids_.at(variant));
      if (!accepts(variant, record)) {
        return std::nullopt;
      }
      least = std::min(least, record.timing->kernel.at(0));
    }
    return least;
  }

  bool passes_checks(const std::string& variant) {
    return std::ranges::all_of(
        checks_.at(choices_of(*test_.benchmark, ids_.at(variant))),
        [&](const CaseId& id) { return accepts(variant, runner_.attempt(Action::check, id)); });
  }

  // The fastest that passes every check. It is timed again against the usual one, since the fastest
  // of many may only have been lucky.
  std::string choose(const Search& search, const std::string& usual) {
    const bool has_usual = !rejected_.contains(usual) && passes_checks(usual);
    for (const auto& [time, variant] : search.ranking()) {
      if (variant == usual && has_usual) {
        break;
      }
      if (variant == usual || !passes_checks(variant)) {
        continue;
      }
      if (!has_usual) {
        return fmt::format("use {}, which takes {:.1f} us", variant, time * 1e6);
      }
      const auto before = measure(usual);
      const auto after = measure(variant);
      if (before && after && *before >= least_gain * *after) {
        return fmt::format("use {}, which is {:.2f}x as fast as {}", variant, *before / *after,
                           usual);
      }
    }
    return rejected_.contains(usual) ? "" : fmt::format("keep {}, as none is faster", usual);
  }

  const Plan& plan_;
  const ChecksByChoice& checks_;
  const std::string& problem_;
  const TuningOptions& options_;
  const Test& test_;
  CaseRunner runner_;
  Strings variants_;  // the usual one first
  std::map<std::string, CaseId> ids_;
  std::set<std::string> rejected_;
  Strings wrong_;  // those of them that had a finding
};

}  // namespace

TuningOutcome search_variants(const Plan& plan, const TuningOptions& options) {
  Selection selection = plan.selection;
  std::vector<TimedProblem> problems;
  std::map<const Selected*, ChecksByChoice> checks;
  for (Selected& part : selection) {
    // As the file has it, with its variants apart from its other axes.
    part.test =
        &row_named(row_named(plan.worker_config.suites, part.suite->name).tests, part.test->name);
    if (!part.test->origin) {
      throw UsageError("tune takes either test files or built-in benchmarks, and not both at once");
    }
    if (part.test->benchmark->variants.empty()) {
      throw UsageError(fmt::format("{} has no [variants], which are the axes that tune searches",
                                   part.test->origin->file.path));
    }
    checks[&part] = checks_by_choice(*part.test);
    std::map<std::string, std::size_t> places;
    for (const CaseId& id : part.cases) {
      const auto [place, is_new] =
          places.emplace(problem_of(*part.test->benchmark, id), problems.size());
      if (is_new) {
        problems.push_back({&part, place->first});
      }
      problems[place->second].cases.push_back(id);
    }
  }
  TuningOutcome outcome;
  const auto deadline = seconds_from_now(options.budget);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const double left = std::chrono::duration<double>(deadline - Clock::now()).count();
    VariantSearch(plan, problems[i], checks.at(problems[i].part), options)
        .run(std::max(left, 0.0) / static_cast<double>(problems.size() - i), outcome);
  }
  return outcome;
}

}  // namespace clvet
