#include "report/findings.hpp"

#include <bit>
#include <set>

#include "report/causes.hpp"
#include "report/clusters.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// A cluster is compared with only this many of the largest groups, which keeps the time linear.
constexpr std::size_t most_groups_tried = 200;

// Clusters that seem to have one cause, and become one finding. The first is the largest.
struct ClusterGroup {
  std::vector<const Cluster*> members;
  std::set<const TestCases*> tests;
  std::vector<Conditions> alternatives;
  const Symptom* symptom;
};

bool covers(const Conditions& conditions, const Cluster& cluster) {
  const CaseTable& table = cluster.test->table;
  return table.matching(conditions, {cluster.rows.front()}).size() == 1 &&
         table.matching(conditions, cluster.rows).size() == cluster.rows.size();
}

// Whether the conditions cover the cluster, and match no more of its test's passes or unrelated
// failures than its own conditions do.
bool explains(const Conditions& conditions, const Cluster& cluster) {
  const TestCases& test = *cluster.test;
  const auto takes_no_more = [&](const Rows& rows) {
    return test.table.matching(conditions, rows).size() <=
           test.table.matching(cluster.conditions, rows).size();
  };
  return covers(conditions, cluster) && takes_no_more(test.unwanted) &&
         takes_no_more(test.unrelated_failures(*cluster.symptom));
}

// Weaker evidence from the symptoms needs more shared conditions: none for the same pattern, one if
// a symptom has no pattern, and two for different patterns.
bool may_share_cause(const ClusterGroup& group, const Cluster& cluster,
                     const Conditions& conditions) {
  const Symptom& a = *group.symptom;
  const Symptom& b = *cluster.symptom;
  if (&a == &b) {
    return !a.is_generic || !conditions.empty() || group.tests.contains(cluster.test);
  }
  return cluster.test->may_mix(a, b) && conditions.size() >= (a.is_generic || b.is_generic ? 1 : 2);
}

// Whether the cluster belongs to the group. If so, the group's conditions are made to cover it.
bool try_to_join(ClusterGroup& group, const Cluster& cluster) {
  const Symptom& symptom = *cluster.symptom;
  const bool has_test = group.tests.contains(cluster.test);
  for (const Conditions& conditions : group.alternatives) {
    if (may_share_cause(group, cluster, conditions) &&
        (has_test ? covers : explains)(conditions, cluster)) {
      return true;
    }
  }
  if (group.symptom != &symptom || !may_share_cause(group, cluster, cluster.conditions)) {
    return false;
  }
  if (std::ranges::all_of(group.members, [&](const Cluster* member) {
        return explains(cluster.conditions, *member);
      })) {
    group.alternatives = {cluster.conditions};
    return true;
  }
  // If a test is refused with the same error under different conditions, that is one cause.
  if (symptom.severity == Severity::refusal && group.members.front()->test == cluster.test) {
    group.alternatives.push_back(cluster.conditions);
    return true;
  }
  return false;
}

std::vector<ClusterGroup> group_clusters(std::vector<Cluster>& clusters) {
  std::ranges::stable_sort(clusters, std::greater(), [](auto& one) { return one.rows.size(); });
  std::vector<ClusterGroup> groups;
  for (const Cluster& cluster : clusters) {
    const auto last =
        groups.begin() + std::min<std::ptrdiff_t>(std::ssize(groups), most_groups_tried);
    const auto joined = std::find_if(
        groups.begin(), last, [&](ClusterGroup& group) { return try_to_join(group, cluster); });
    if (joined != last) {
      joined->members.push_back(&cluster);
      joined->tests.insert(cluster.test);
    } else {
      groups.push_back({{&cluster}, {cluster.test}, {cluster.conditions}, cluster.symptom});
    }
  }
  return groups;
}

// Counts the cases that violate exactly one of a finding's conditions, with one value of its key.
struct NearMisses {
  std::size_t passed = 0;
  std::size_t failed = 0;
  bool is_near = false;  // one of them has no more keys than the finding's cases
};

// Names a value that passes where all of the finding's other conditions hold.
void add_contrast(Finding& finding, const std::set<const TestCases*>& tests) {
  const Conditions& conditions = finding.alternatives.front();
  const auto depth = [](const Entry& entry) { return std::ranges::count(entry.id.str(), '/'); };
  const auto usual_depth = depth(*finding.cases.front());
  std::map<std::pair<std::size_t, std::string_view>, NearMisses> near_misses;
  for (const TestCases* test : tests) {
    const auto violations = test->table.violations(conditions, test->all_rows());
    for (std::size_t row = 0; row < violations.size(); ++row) {
      if (!std::has_single_bit(violations[row])) {
        continue;
      }
      const Entry& entry = *test->entries[row];
      const std::size_t broken = std::countr_zero(violations[row]);
      if (const auto value = entry.id.find(conditions[broken].key)) {
        NearMisses& counts = near_misses[{broken, *value}];
        ++(entry.baseline_status == BaselineStatus::passed ? counts.passed : counts.failed);
        counts.is_near = counts.is_near || depth(entry) <= usual_depth;
      }
    }
  }
  // Name the value that passes most often, for the earliest key that has a mostly passing value.
  std::tuple<std::size_t, bool, bool, std::size_t> best = {};
  for (const auto& [place, counts] : near_misses) {
    const std::tuple rank = {conditions.size() - place.first, counts.failed == 0, counts.is_near,
                             counts.passed};
    if (counts.passed > counts.failed && rank >= best) {
      best = rank;
      finding.contrast = fmt::format("`{}={}` {}passes", conditions[place.first].key, place.second,
                                     counts.failed == 0 ? "" : "mostly ");
    }
  }
}

// Counts the cases of the tests that meet any of the alternatives.
std::size_t count_matching(const std::vector<Conditions>& alternatives,
                           const std::set<const TestCases*>& tests) {
  std::size_t count = 0;
  for (const TestCases* test : tests) {
    const Rows all = test->all_rows();
    std::vector<bool> matches(all.size());
    for (const Conditions& conditions : alternatives) {
      for (const std::uint32_t row : test->table.matching(conditions, all)) {
        matches[row] = true;
      }
    }
    count += std::count(matches.begin(), matches.end(), true);
  }
  return count;
}

void choose_examples(Finding& finding) {
  const auto size_rank = [&](const Entry* entry) {
    return std::tuple(entry->symptom != finding.symptom, entry->basis.value_or(Basis::spec),
                      entry->judged == 0, entry->judged, entry->id.str().size());
  };
  const auto picture_rank = [&](const Entry* entry) {
    return std::tuple(entry->map_cells > 0, entry->symptom == finding.symptom, entry->map_cells);
  };
  finding.smallest = std::ranges::min(finding.cases, {}, size_rank);
  const Entry* clearest = std::ranges::max(finding.cases, {}, picture_rank);
  finding.pictured = clearest->map_cells > 0 ? clearest : nullptr;
}

Finding finding_of(const ClusterGroup& group, const RunHeader& header) {
  Finding finding = {.severity = group.symptom->severity,
                     .symptom = group.symptom,
                     .alternatives = group.alternatives};
  for (const Cluster* cluster : group.members) {
    for (const std::uint32_t row : cluster->rows) {
      finding.cases.push_back(cluster->test->entries[row]);
    }
  }
  for (const TestCases* test : group.tests) {
    finding.tests.emplace_back(test->entries.front()->id.test());
  }
  std::ranges::sort(finding.tests);
  std::ranges::sort(finding.cases, [](auto* a, auto* b) { return comes_before(*a, *b); });
  const auto is_policy = [](const Entry* entry) { return entry->basis == Basis::policy; };
  if (finding.severity < Severity::flaky && std::ranges::all_of(finding.cases, is_policy)) {
    finding.severity = Severity::policy;
  }
  if (finding.severity != Severity::fixed) {
    add_contrast(finding, group.tests);
  }
  finding.matching = count_matching(finding.alternatives, group.tests);
  choose_examples(finding);
  finding.impl = header.has_libraries(finding.smallest->id.suite()) ? *finding.smallest->impl : "";
  return finding;
}

Finding finding_of(const KernelCause& cause, const RunHeader& header) {
  const Cluster& cluster = cause.cluster;
  Finding finding =
      finding_of({{&cluster}, {cluster.test}, {cluster.conditions}, cluster.symptom}, header);
  finding.smallest = cause.example;
  finding.pictured = nullptr;
  finding.matching = finding.cases.size();
  finding.explanation = cause.explanation;
  finding.contrast.clear();
  return finding;
}

void add_findings(const ResultStore& results, std::map<std::string_view, TestCases>& tests,
                  std::vector<Finding>& findings) {
  const RunHeader& header = results.header();
  std::vector<Cluster> clusters;
  const auto flush_clusters = [&] {
    for (const ClusterGroup& group : group_clusters(clusters)) {
      findings.push_back(finding_of(group, header));
    }
    clusters.clear();
  };
  for (auto& [name, test] : tests) {
    if (test.wanted.empty()) {
      continue;
    }
    for (const Entry* entry : test.entries) {
      test.table.add(entry->id);
    }
    test.is_test_file = header.test_file_of(test.entries.front()->id) != nullptr;
    for (const KernelCause& cause : take_kernel_causes(results, test)) {
      findings.push_back(finding_of(cause, header));
    }
    std::ranges::move(find_clusters(test), std::back_inserter(clusters));
    // Each test file has its own kernel and its own keys, so findings never span two files.
    if (test.is_test_file) {
      flush_clusters();
    }
  }
  flush_clusters();
}

}  // namespace

std::vector<Finding> find_findings(const ResultStore& results,
                                   const std::function<bool(const Entry*)>& chosen,
                                   Against against) {
  std::vector<Finding> findings;
  for (const auto& [key, lane] : results.lanes()) {
    if (std::ranges::none_of(lane.entries, chosen)) {
      continue;
    }
    std::map<std::string_view, TestCases> tests;
    for (const Entry* entry : lane.entries) {
      if (entry->status == Status::skip) {
        continue;
      }
      TestCases& test = tests[entry->id.test()];
      const auto row = static_cast<std::uint32_t>(test.entries.size());
      test.entries.push_back(entry);
      if (chosen(entry)) {
        test.wanted.push_back(row);
      } else if (entry->status == Status::pass || against == Against::all_others) {
        test.unwanted.push_back(row);
      }
    }
    add_findings(results, tests, findings);
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair(finding.severity, -std::ssize(finding.cases));
  });
  return findings;
}

std::vector<Loss> group_losses(const std::vector<LostCase>& cases) {
  std::vector<Loss> losses;
  std::map<std::tuple<const std::string*, const std::string*, bool>, std::size_t> places;
  for (const LostCase& lost : cases) {
    const auto [place, is_new] =
        places.try_emplace({lost.entry->impl, lost.entry->skip_reason, lost.passed}, losses.size());
    if (is_new) {
      losses.push_back({lost.effect()});
    }
    losses[place->second].cases.push_back(lost.entry);
  }
  std::ranges::stable_sort(losses, std::greater(), [](auto& loss) { return loss.cases.size(); });
  return losses;
}

}  // namespace clvet
