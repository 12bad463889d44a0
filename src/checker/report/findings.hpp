// Groups many failures into a few findings. docs/reports.md describes the method.
#pragma once

#include <functional>

#include "report/case_table.hpp"
#include "report/result_store.hpp"

namespace clvet {

// Failures of one suite and implementation that seem to have one cause.
struct Finding {
  Severity severity;
  const Symptom* symptom;           // that of its largest cluster
  std::vector<const Entry*> cases;  // in the result store's order
  Strings tests;
  std::vector<Conditions> alternatives;  // each of the cases meets one of these
  std::size_t matching = 0;              // all the cases that meet them, its own included
  std::string contrast;                  // "`order=rgba` passes"
  const Entry* smallest = nullptr;
  const Entry* pictured = nullptr;  // the case with the largest error map, if any has one

  // "48 cases: `image/read` with `order=r` gives alpha 0 for 1; `order=rgba` passes".
  std::string sentence() const;
  // Together they match all of its cases, and few others.
  Strings selectors() const;
};

// The cases that a finding's conditions must exclude.
enum class Against { passes, all_others };

// Groups the entries that `chosen` accepts, each of which must have a symptom. The worst findings
// come first. They point into `results`, which must be closed.
std::vector<Finding> find_findings(const ResultStore& results,
                                   const std::function<bool(const Entry&)>& chosen,
                                   Against against = Against::passes);

}  // namespace clvet
