#include "report/clusters.hpp"

#include <numeric>
#include <utility>

#include "record/patterns.hpp"

namespace clvet {
namespace {

// Only a test's most common symptoms are split by conditions. Rarer ones are taken to depend on the
// random inputs, and get one cluster each.
constexpr std::size_t most_symptoms = 12;
// Beyond this many symptoms, which is more than any report shows, those of one severity share a
// cluster.
constexpr std::size_t most_symptoms_apart = 300;
constexpr std::size_t most_clusters_of_a_symptom = 6;
// Among random failures, a cluster is kept only if it has at least one in this many of them.
constexpr std::size_t least_cluster_share = 4;
// Two clusters may merge if that takes in at most one passing case for this many failures.
constexpr std::size_t failures_for_an_exception = 3;

Rows without(const Rows& rows, const Rows& taken) {
  Rows rest;
  std::ranges::set_difference(rows, taken, std::back_inserter(rest));
  return rest;
}

Rows union_of(const Rows& a, const Rows& b) {
  Rows all;
  std::ranges::merge(a, b, std::back_inserter(all));
  return all;
}

Conditions shared_conditions(Conditions a, const Conditions& b) {
  std::erase_if(a, [&](const Axis& ours) {
    const auto theirs = std::ranges::find(b, ours.key, &Axis::key);
    return theirs == b.end() || theirs->values != ours.values;
  });
  return a;
}

class Clustering {
 public:
  explicit Clustering(const TestCases& test) : test_(test) {}

  // Failures with a named pattern are clustered first, since patterns tell defects apart. A case
  // with two defects shows neither pattern, so each cluster also takes the failures without a
  // pattern that meet its conditions.
  std::vector<Cluster> run() {
    std::map<std::string_view, Rows> by_effect;
    for (const std::uint32_t row : test_.wanted) {
      const Symptom& symptom = symptom_at(row);
      (symptom.is_generic ? generic_ : by_effect[symptom.effect]).push_back(row);
    }
    std::vector<Rows> groups(by_effect.size());
    std::ranges::transform(by_effect, groups.begin(), [](auto& one) { return one.second; });
    std::ranges::stable_sort(groups, std::greater(), std::ranges::size);
    std::map<Severity, Rows> rare;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (i < most_symptoms) {
        split_up(groups[i]);
      } else if (i < most_symptoms_apart) {
        add_as_one_cluster(groups[i]);
      } else {
        Rows& rows = rare[symptom_at(groups[i].front()).severity];
        rows.insert(rows.end(), groups[i].begin(), groups[i].end());
      }
    }
    for (auto& [severity, rows] : rare) {
      std::ranges::sort(rows);
      add_as_one_cluster(rows);
    }
    split_up(std::exchange(generic_, {}));
    while (join_a_pair()) {
    }
    drop_redundant();
    for (Cluster& cluster : clusters_) {
      narrow(cluster);
    }
    return std::move(clusters_);
  }

 private:
  const Symptom& symptom_at(std::uint32_t row) const { return *test_.entries[row]->symptom; }

  // Whether a cluster with symptom `a` may take over the cases of one with `b`.
  bool may_absorb(const Symptom& a, const Symptom& b) const {
    return &a == &b || (a.is_generic && test_.may_mix(a, b));
  }

  const Symptom* commonest_symptom(const Rows& rows) const {
    std::map<const Symptom*, std::size_t> counts;
    const Symptom* commonest = &symptom_at(rows.front());
    for (const std::uint32_t row : rows) {
      const std::size_t count = ++counts[&symptom_at(row)];
      commonest = count > counts[commonest] ? &symptom_at(row) : commonest;
    }
    return commonest;
  }

  void add_as_one_cluster(const Rows& rows) {
    if (!rows.empty()) {
      clusters_.push_back({&test_, commonest_symptom(rows),
                           test_.table.common_conditions(rows, test_.unwanted), rows});
    }
  }

  // Makes a few clusters from `rest`, and leaves in it the rows that they do not cover.
  std::vector<Cluster> cover(Rows& rest) const {
    const Symptom& symptom = symptom_at(rest.front());
    const std::size_t total = rest.size();
    std::vector<Cluster> found;
    if (symptom.severity == Severity::flaky || symptom.severity == Severity::our_error) {
      return found;
    }
    while (found.size() < most_clusters_of_a_symptom && !rest.empty()) {
      Conditions conditions = test_.table.separate(rest, test_.unwanted);
      Rows own = test_.table.matching(conditions, rest);
      rest = without(rest, own);
      found.push_back({&test_, commonest_symptom(own), std::move(conditions), std::move(own)});
    }
    // If some failures remain, they are probably random, and small clusters are then coincidence.
    while (!rest.empty() && !found.empty() &&
           found.back().rows.size() * least_cluster_share < total) {
      rest = union_of(rest, found.back().rows);
      found.pop_back();
    }
    return found;
  }

  void split_up(Rows rest) {
    if (rest.empty()) {
      return;
    }
    for (Cluster& cluster : cover(rest)) {
      const Rows generic =
          !generic_.empty() && test_.may_mix(*cluster.symptom, symptom_at(generic_.front()))
              ? test_.table.matching(cluster.conditions, generic_)
              : Rows{};
      // If few of the failures under these conditions show the pattern, it is a coincidence.
      if (generic.size() > 3 * cluster.rows.size()) {
        generic_ = union_of(generic_, cluster.rows);
        continue;
      }
      generic_ = without(generic_, generic);
      cluster.rows = union_of(cluster.rows, generic);
      clusters_.push_back(std::move(cluster));
    }
    add_as_one_cluster(rest);
  }

  // A defect whose exceptions take two keys to describe, such as all formats but those of one byte,
  // comes out as two clusters that differ in one condition. This merges one such pair.
  bool join_a_pair() {
    for (Cluster& a : clusters_) {
      for (auto b = clusters_.begin(); &*b != &a; ++b) {
        const Conditions core = shared_conditions(a.conditions, b->conditions);
        if (!(may_absorb(*a.symptom, *b->symptom) || may_absorb(*b->symptom, *a.symptom)) ||
            core.empty() || a.conditions.size() != core.size() + 1 ||
            b->conditions.size() != core.size() + 1) {
          continue;
        }
        const Rows rows = union_of(a.rows, b->rows);
        if (test_.table.matching(core, test_.unwanted).size() * failures_for_an_exception <=
            rows.size()) {
          a = {&test_, commonest_symptom(rows), core, rows};
          clusters_.erase(b);
          return true;
        }
      }
    }
    return false;
  }

  // A cluster is redundant if others, with fewer conditions and a similar symptom, cover its cases.
  void drop_redundant() {
    for (Cluster& cluster : clusters_) {
      std::vector<std::pair<Cluster*, Rows>> shares;
      Rows rest = cluster.rows;
      for (Cluster& other : clusters_) {
        if (may_absorb(*other.symptom, *cluster.symptom) && !other.rows.empty() &&
            other.conditions.size() < cluster.conditions.size()) {
          shares.emplace_back(&other, test_.table.matching(other.conditions, rest));
          rest = without(rest, shares.back().second);
        }
      }
      if (rest.empty()) {
        for (const auto& [other, share] : shares) {
          other->rows = union_of(other->rows, share);
        }
        cluster.rows.clear();
      }
    }
    std::erase_if(clusters_, [](const Cluster& cluster) { return cluster.rows.empty(); });
  }

  // Whether `other` has another pattern, and lies within the cluster's conditions although a
  // further condition would leave out all of it.
  bool can_be_told_apart(const Cluster& cluster, const Cluster& other) const {
    const CaseTable& table = test_.table;
    return cluster.symptom != other.symptom && !cluster.symptom->is_generic &&
           !other.symptom->is_generic && test_.may_mix(*cluster.symptom, *other.symptom) &&
           table.matching(cluster.conditions, other.rows).size() == other.rows.size() &&
           table.matching(table.common_conditions(cluster.rows, other.rows), other.rows).empty();
  }

  // So far the conditions exclude only passes. This adds those that exclude other kinds of failure.
  void narrow(Cluster& cluster) const {
    const CaseTable& table = test_.table;
    Rows unrelated = without(test_.unrelated_failures(*cluster.symptom), cluster.rows);
    for (const Cluster& other : clusters_) {
      if (can_be_told_apart(cluster, other)) {
        unrelated = union_of(unrelated, other.rows);
      }
    }
    const std::size_t met = table.matching(cluster.conditions, unrelated).size();
    if (met == 0) {
      return;
    }
    const Rows passes = without(test_.unwanted, table.matching(cluster.conditions, test_.unwanted));
    Conditions narrower = table.common_conditions(cluster.rows, union_of(passes, unrelated));
    // If the symptom is random, any conditions exclude a few failures, so require more than half.
    if (2 * table.matching(narrower, unrelated).size() < met) {
      cluster.conditions = std::move(narrower);
    }
  }

  const TestCases& test_;
  Rows generic_;  // the failures with a generic symptom that no cluster has taken yet
  std::vector<Cluster> clusters_;
};

}  // namespace

Rows TestCases::all_rows() const {
  Rows all(entries.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

bool TestCases::may_mix(const Symptom& a, const Symptom& b) const {
  // A test file checks for unwritten outputs in separate cases, so that pattern stays apart.
  const auto can_vary = [&](const Symptom& symptom) {
    return symptom.describes_values() &&
           !(is_test_file && symptom.pattern == patterns::not_written);
  };
  return &a == &b || (can_vary(a) && can_vary(b));
}

Rows TestCases::unrelated_failures(const Symptom& symptom) const {
  const auto is_repeatable = [](const Symptom* one) {
    return one != nullptr && one->severity != Severity::flaky && one->severity < Severity::fixed;
  };
  Rows unrelated;
  for (std::uint32_t row = 0; is_repeatable(&symptom) && row < entries.size(); ++row) {
    const Symptom* other = entries[row]->symptom;
    if (is_repeatable(other) && !may_mix(symptom, *other)) {
      unrelated.push_back(row);
    }
  }
  return unrelated;
}

std::vector<Cluster> find_clusters(const TestCases& test) {
  return Clustering(test).run();
}

}  // namespace clvet
