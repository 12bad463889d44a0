#include "runner/variants.hpp"

#include <cmath>

#include "runner/channel.hpp"
#include "runner/examiner.hpp"
#include "runner/search.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// "tile=8 rows=2".
std::string variant_of(const Benchmark& benchmark, const CaseId& id) {
  Words words;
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

// One problem at one size.
class VariantSearch {
 public:
  VariantSearch(const Plan& plan, const Selected& part, const std::vector<CaseId>& checks,
                const std::string& problem, const TuningOptions& options)
      : plan_(plan),
        checks_(checks),
        problem_(problem),
        options_(options),
        origin_(*part.test->origin),
        examiner_(plan, *plan.lanes_of(*part.suite).front()) {
    for (const CaseId& id : part.cases) {
      // One that the file's `where` never admits is no variant at all.
      if (problem_of(*part.test->benchmark, id) == problem && !checks_of(id).empty()) {
        ids_[variants_.emplace_back(variant_of(*part.test->benchmark, id))] = id;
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
    for (Words next = {usual}; !next.empty();
         next = Clock::now() < deadline ? search.next(1) : Words()) {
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
    if (!offer.empty() && std::ranges::none_of(checks_, origin_.compares)) {
      options_.on_result("The file has no reference, so its variants were only shown to agree.");
    }
    outcome.kernels += offer.empty() ? 0 : 1;
    outcome.has_findings =
        outcome.has_findings || contains(wrong_, usual) || (offer.empty() && !wrong_.empty());
  }

 private:
  // The cases of `check` that run this variant, at all of the file's sizes.
  std::vector<CaseId> checks_of(const CaseId& timed) const {
    std::vector<CaseId> cases = checks_;
    std::erase_if(cases, [&](const CaseId& id) {
      return std::ranges::any_of(timed.pairs(), [&](const auto& pair) {
        return pair.first != "size" && id.find(pair.first) != pair.second;
      });
    });
    return cases;
  }

  // A skip rejects too: what was not shown to be right is not offered.
  bool accepts(const std::string& variant, const Record& record) {
    if (record.status == Status::pass) {
      return true;
    }
    add_unique(rejected_, variant);
    if (is_finding(record.status)) {
      wrong_.push_back(variant);
      // It may have written anywhere.
      examiner_.renew();
    }
    options_.on_result(fmt::format("  {}  rejected: {} in {}: {}", variant, name_of(record.status),
                                   record.id.str(), record.reason));
    return false;
  }

  // The least of a few samples, since other work on the machine only adds.
  std::optional<double> measure(const std::string& variant) {
    constexpr int samples = 5;
    if (!accepts(variant, examiner_.attempt(Action::verify, ids_.at(variant)))) {
      return std::nullopt;
    }
    double least = HUGE_VAL;
    for (int i = 0; i < samples; ++i) {
      const Record record = examiner_.attempt(Action::sample, ids_.at(variant));
      if (!accepts(variant, record)) {
        return std::nullopt;
      }
      least = std::min(least, record.timing->kernel.at(0));
    }
    return least;
  }

  bool passes_checks(const std::string& variant) {
    return std::ranges::all_of(checks_of(ids_.at(variant)), [&](const CaseId& id) {
      return accepts(variant, examiner_.attempt(Action::check, id));
    });
  }

  // The fastest that passes every check. It is timed again against the usual one, since the fastest
  // of many may only have been lucky.
  std::string choose(const Search& search, const std::string& usual) {
    const bool has_usual = !contains(rejected_, usual) && passes_checks(usual);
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
    return contains(rejected_, usual) ? "" : fmt::format("keep {}, as none is faster", usual);
  }

  const Plan& plan_;
  const std::vector<CaseId>& checks_;
  const std::string& problem_;
  const TuningOptions& options_;
  const TestOrigin& origin_;
  Examiner examiner_;
  Words variants_;  // the usual one first
  std::map<std::string, CaseId> ids_;
  Words rejected_;
  Words wrong_;  // those of them that had a finding
};

}  // namespace

TuningOutcome search_variants(const Plan& plan, const TuningOptions& options) {
  Selection selection = plan.selection;
  std::vector<std::pair<Selected*, std::string>> problems;
  for (Selected& part : selection) {
    // As the file has it, with its variants apart from its other axes.
    part.test =
        &row_named(row_named(plan.workshop.suites, part.suite->name).tests, part.test->name);
    if (!part.test->origin) {
      throw UsageError("tune takes either test files or built-in benchmarks, and not both at once");
    }
    if (part.test->benchmark->variants.empty()) {
      throw UsageError(fmt::format("{} has no [variants], which are the axes that tune searches",
                                   part.test->origin->file.path));
    }
    for (const CaseId& id : part.cases) {
      if (const std::pair problem(&part, problem_of(*part.test->benchmark, id));
          !contains(problems, problem)) {
        problems.push_back(problem);
      }
    }
  }
  TuningOutcome outcome;
  const auto deadline = seconds_from_now(options.budget);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const auto& [part, problem] = problems[i];
    const double left = std::chrono::duration<double>(deadline - Clock::now()).count();
    const std::vector<CaseId> checks = part->test->cases();
    VariantSearch(plan, *part, checks, problem, options)
        .run(std::max(left, 0.0) / static_cast<double>(problems.size() - i), outcome);
  }
  return outcome;
}

}  // namespace clvet
