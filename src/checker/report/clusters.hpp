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
  Rows unwanted;  // what no explanation may cover: the passes, as a rule
  bool is_test_file = false;

  Rows all_rows() const;
  // Whether one defect may show as both.
  bool may_mix(const Symptom& a, const Symptom& b) const;
  // The failures that conditions for this symptom should leave out, since they fail in another way.
  Rows rivals_of(const Symptom& symptom) const;
};

struct Cluster {
  const TestCases* test;
  const Symptom* symptom;  // the most common
  Conditions conditions;   // all of its cases meet them, and as a rule no case that passes
  Rows rows;               // in order
};

// Each of `test.wanted` is in just one. Their number has a bound, and so the time is linear.
std::vector<Cluster> find_clusters(const TestCases& test);

}  // namespace clvet
