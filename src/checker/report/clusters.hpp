// The first step towards findings: the failures of one test, split by what they share.
#pragma once

#include "report/case_table.hpp"
#include "report/result_store.hpp"

namespace clvet {

// The cases of one test and implementation that were not skipped. Its rows are those of `table`.
struct TestCases {
  std::vector<const Entry*> entries;
  CaseTable table;
  Rows wanted;    // the failures to be explained
  Rows unwanted;  // the cases that conditions must exclude: usually the passes
  bool is_test_file = false;

  Rows all_rows() const;
  // Whether a single defect could produce both symptoms.
  bool may_mix(const Symptom& a, const Symptom& b) const;
  // The failures that conditions for this symptom should leave out, since they fail in another way.
  Rows unrelated_failures(const Symptom& symptom) const;
};

struct Cluster {
  const TestCases* test;
  const Symptom* symptom;  // the most common
  Conditions conditions;   // all of its cases meet them, and usually no passing case does
  Rows rows;               // in order
};

// Each row of `test.wanted` is in exactly one cluster. The number of clusters is bounded, so the
// time is linear in the number of cases.
std::vector<Cluster> find_clusters(const TestCases& test);

}  // namespace clvet
