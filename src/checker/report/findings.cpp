#include "report/findings.hpp"

#include <bit>
#include <set>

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

  const Cluster& head() const { return *members.front(); }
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
    return !a.is_vague() || !conditions.empty() || group.tests.contains(cluster.test);
  }
  return cluster.test->may_mix(a, b) && conditions.size() >= (a.is_vague() || b.is_vague() ? 1 : 2);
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
  if (std::all_of(group.members.begin(), group.members.end(),
                  [&](const Cluster* member) { return explains(cluster.conditions, *member); })) {
    group.alternatives = {cluster.conditions};
    return true;
  }
  // If a test is refused with the same error under different conditions, that is one cause.
  if (symptom.severity == Severity::refusal && group.head().test == cluster.test) {
    group.alternatives.push_back(cluster.conditions);
    return true;
  }
  return false;
}

std::vector<ClusterGroup> group_clusters(std::vector<Cluster>& clusters) {
  std::stable_sort(clusters.begin(), clusters.end(), [](const Cluster& a, const Cluster& b) {
    return a.rows.size() > b.rows.size();
  });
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

void add_contrast(Finding& finding, const std::vector<const TestCases*>& tests) {
  const Conditions& conditions = finding.alternatives.front();
  const auto depth = [](const Entry& entry) {
    return std::count(entry.id.str().begin(), entry.id.str().end(), '/');
  };
  const auto usual_depth = depth(*finding.cases.front());
  std::map<std::pair<std::size_t, std::string_view>, NearMisses> near_misses;
  for (const TestCases* test : tests) {
    const Rows all = test->all_rows();
    const std::vector<std::uint32_t> violations = test->table.violations(conditions, all);
    for (const std::uint32_t row : all) {
      const Entry& entry = *test->entries[row];
      const bool passed = entry.baseline_status == BaselineStatus::passed;
      if (!std::has_single_bit(violations[row])) {
        continue;
      }
      const std::size_t broken = std::countr_zero(violations[row]);
      if (const auto value = entry.id.find(conditions[broken].key)) {
        NearMisses& counts = near_misses[{broken, *value}];
        ++(passed ? counts.passed : counts.failed);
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

// The cases of the tests that meet any of the alternatives.
std::size_t count_matching(const std::vector<Conditions>& alternatives,
                           const std::vector<const TestCases*>& tests) {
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
  const auto smallness = [&](const Entry* entry) {
    return std::tuple(entry->symptom != finding.symptom, entry->basis.value_or(Basis::spec),
                      entry->judged == 0, entry->judged, entry->id.str().size());
  };
  const auto clarity = [&](const Entry* entry) {
    return std::tuple(entry->map_cells > 0, entry->symptom == finding.symptom, entry->map_cells);
  };
  const auto& cases = finding.cases;
  finding.smallest = *std::min_element(
      cases.begin(), cases.end(), [&](auto* a, auto* b) { return smallness(a) < smallness(b); });
  const Entry* clearest = *std::max_element(
      cases.begin(), cases.end(), [&](auto* a, auto* b) { return clarity(a) < clarity(b); });
  finding.pictured = clearest->map_cells > 0 ? clearest : nullptr;
}

Finding finding_of(const ClusterGroup& group) {
  Finding finding = {.severity = group.symptom->severity,
                     .symptom = group.symptom,
                     .alternatives = group.alternatives};
  std::map<std::string_view, const TestCases*> tests_by_name;
  for (const Cluster* cluster : group.members) {
    tests_by_name[cluster->test->entries.front()->id.test()] = cluster->test;
    for (const std::uint32_t row : cluster->rows) {
      finding.cases.push_back(cluster->test->entries[row]);
    }
  }
  std::vector<const TestCases*> tests;
  for (const auto& [name, test] : tests_by_name) {
    finding.tests.emplace_back(name);
    tests.push_back(test);
  }
  std::sort(finding.cases.begin(), finding.cases.end(),
            [](const Entry* a, const Entry* b) { return comes_before(*a, *b); });
  const bool only_policy =
      std::all_of(finding.cases.begin(), finding.cases.end(),
                  [](const Entry* entry) { return entry->basis == Basis::policy; });
  if (only_policy && finding.severity < Severity::flaky) {
    finding.severity = Severity::policy;
  }
  if (finding.severity != Severity::mended) {
    add_contrast(finding, tests);
  }
  finding.matching = count_matching(finding.alternatives, tests);
  choose_examples(finding);
  return finding;
}

// By name.
using Tests = std::map<std::string_view, TestCases>;

void add_findings(Tests& tests, std::vector<Finding>& findings) {
  std::vector<Cluster> clusters;
  const auto flush_clusters = [&] {
    for (const ClusterGroup& group : group_clusters(clusters)) {
      findings.push_back(finding_of(group));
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
    for (Cluster& cluster : find_clusters(test)) {
      clusters.push_back(std::move(cluster));
    }
    // Each test file has its own kernel and its own keys, so findings never span two files.
    if (test.is_test_file) {
      flush_clusters();
    }
  }
  flush_clusters();
}

}  // namespace

std::vector<Finding> find_findings(const ResultStore& results,
                                   const std::function<bool(const Entry&)>& chosen,
                                   Against against) {
  const std::deque<Entry>& entries = results.entries();
  std::vector<Finding> findings;
  // One suite and implementation at a time.
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last = end_of_lane(first, entries.end());
    Tests tests;
    for (first = std::any_of(first, last, chosen) ? first : last; first != last; ++first) {
      if (first->status == Status::skip) {
        continue;
      }
      TestCases& test = tests[first->id.test()];
      test.is_test_file = first->id.suite() == user_suite_name;
      const auto row = static_cast<std::uint32_t>(test.entries.size());
      test.entries.push_back(&*first);
      if (chosen(*first)) {
        test.wanted.push_back(row);
      } else if (first->status == Status::pass || against == Against::all_others) {
        test.unwanted.push_back(row);
      }
    }
    add_findings(tests, findings);
  }
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return a.severity != b.severity ? a.severity < b.severity : a.cases.size() > b.cases.size();
  });
  return findings;
}

}  // namespace clvet
