// Groups many failures into a few findings, by the method that docs/reports.md describes. Cases
// that ran before and are now skipped are grouped into losses.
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
  std::size_t matching = 0;              // how many cases meet them, whether they failed or not
  std::string contrast;                  // "`order=rgba` passes"
  std::string impl;                      // empty if the suite has no implementation to name
  const Entry* smallest = nullptr;
  const Entry* pictured = nullptr;  // the case with the largest error map, if any has one
  std::string explanation;          // see KernelCause; it stands in place of the conditions

  // "48 cases: `image/read` with `order=r` gives alpha 0 for 1; `order=rgba` passes".
  std::string sentence() const;
  // Selectors that together match all of the cases, and few others.
  Strings selectors() const;
};

// The cases that a finding's conditions must exclude.
enum class Against { passes, all_others };

// Groups the entries that `chosen` accepts, each of which must have a symptom. The worst findings
// come first. They point into `results`, which must be closed.
std::vector<Finding> find_findings(const ResultStore& results,
                                   const std::function<bool(const Entry*)>& chosen,
                                   Against against = Against::passes);

// A skipped case that used to run.
struct LostCase {
  const Entry* entry;
  bool passed = entry->known->contains(Status::pass);  // by default, as the baseline says

  // "passed before; now skipped: no such format".
  std::string effect() const;
};

// Lost cases with the same suite, implementation, earlier outcome and reason for the skip.
struct Loss {
  std::string effect;
  std::vector<const Entry*> cases;  // in the result store's order

  // "12 cases of image/fill,read/order=r (driver) passed before; now skipped: no such format".
  std::string sentence() const;
};

// The largest losses come first.
std::vector<Loss> group_losses(const std::vector<LostCase>& cases);

}  // namespace clvet
