// Finds the fastest variant of a benchmark that passes its test's checks.
#include "runner/tuning.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// The variants of one benchmark at one size.
struct VariantSet {
  const Test* test;
  const Lane* lane;
  std::string name;                        // the id, less the variant
  Strings variants = {};                   // "tile=8 rows=2"; the usual one is first
  std::map<std::string, CaseId> ids = {};  // by variant
};

void add_variant_sets(const Plan& plan, const Selected& part, std::vector<VariantSet>& sets) {
  // The selection's own copy of the test has its variants among its other axes.
  const Test& test =
      row_named(row_named(plan.worker_config.suites, part.suite->name).tests, part.test->name);
  const Benchmark& benchmark = *test.benchmark;
  std::map<std::string, std::size_t> places;
  for (const CaseId& id : part.cases) {
    if (benchmark.checks_of(id).empty()) {
      continue;
    }
    CaseId name(id.suite(), id.test());
    Strings variant;
    for (const auto& [key, value] : id.pairs()) {
      if (std::ranges::count(benchmark.variants, key, &Axis::key) == 0) {
        name = name.with(key, value);
      } else {
        variant.push_back(fmt::format("{}={}", key, value));
      }
    }
    const auto [place, is_new] = places.emplace(name.str(), sets.size());
    VariantSet& set =
        is_new
            ? sets.emplace_back(VariantSet{&test, plan.lanes_of(*part.suite).front(), name.str()})
            : sets[place->second];
    set.ids[set.variants.emplace_back(join(variant, " "))] = id;
  }
}

// What to say of the fastest variant that passes every check, or nothing if none does.
std::string choose_variant(Tuner& tuner, const VariantSet& set, std::uint64_t seed,
                           double seconds) {
  const auto case_of = [&](const std::string& variant) {
    return RunCase{set.ids.at(variant), Mode::bench};
  };
  // A skip rejects too: what was not shown to be right is not offered.
  const auto passes = [&](const std::string& variant) {
    std::vector<RunCase> cases;
    for (const CaseId& id : set.test->benchmark->checks_of(set.ids.at(variant))) {
      cases.push_back({id});
    }
    return !tuner.is_rejected(variant) && tuner.vet(variant, cases, false);
  };
  const std::string& usual = set.variants.front();
  const auto ranking = tuner.search({usual}, set.variants, case_of, seed, seconds);
  const bool has_usual = passes(usual);
  for (const auto& [time, variant] : ranking) {
    if (variant == usual && has_usual) {
      break;
    }
    if (!passes(variant)) {
      continue;
    }
    if (!has_usual) {
      return fmt::format("use {}, which takes {:.1f} us", variant, time * 1e6);
    }
    if (const Tuner::Gain gain = tuner.gain(usual, variant, case_of); gain.is_real()) {
      return fmt::format("use {}, which is {:.2f}x as fast as {}", variant, gain.factor, usual);
    }
  }
  return has_usual ? fmt::format("keep {}, as none is faster", usual) : "";
}

}  // namespace

TuningOutcome tune_variants(const Plan& plan, const TuningOptions& options) {
  std::vector<VariantSet> sets;
  for (const Selected& part : plan.selection) {
    add_variant_sets(plan, part, sets);
  }
  TuningOutcome outcome;
  const auto start = Clock::now();
  std::size_t left = sets.size();
  for (const VariantSet& set : sets) {
    const double seconds =
        std::max(options.budget - seconds_since(start), 0.0) / static_cast<double>(left--);
    options.on_progress(fmt::format("Tuning {} for up to {:.0f} s", set.name, seconds));
    // One at a time, since each variant may take a tenth of the host's memory.
    Tuner tuner(plan, *set.lane, 1, options.on_progress, options.on_result);
    const std::string offer =
        choose_variant(tuner, set, derive_seed(plan.header.seed, set.name), seconds);
    options.on_result(fmt::format("{}: {} of {} tried, {} rejected; {}", set.name, tuner.tried(),
                                  counted(set.variants.size(), "variant"), tuner.rejected(),
                                  offer.empty() ? "none can be offered" : offer));
    if (const Strings& unjudged = set.test->benchmark->unjudged;
        !offer.empty() && !unjudged.empty()) {
      options.on_result(fmt::format(
          "The file has no reference for {}, so there its variants were only shown to agree.",
          join(unjudged, ", ")));
    }
    outcome.kernels += offer.empty() ? 0 : 1;
    outcome.has_findings = outcome.has_findings || contains(tuner.wrong(), set.variants.front()) ||
                           (offer.empty() && !tuner.wrong().empty());
  }
  return outcome;
}

}  // namespace clvet
