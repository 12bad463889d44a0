#pragma once

#include "report/report.hpp"
#include "report/terminal.hpp"

namespace clvet {

struct RunComparison {
  std::string text;
  std::size_t in_common = 0;  // cases that both runs ran
  bool has_regression = false;
};

struct ComparisonRules {
  double tolerance;  // a fraction: 0.05 for 5%
  std::vector<Basis> fail_on;
  bool fail_on_lost;  // a case that ran, and is now skipped or absent, is a regression
};

// Cases are matched by their id and their implementation's label.
RunComparison compare(const Report& before, const Report& after, const ComparisonRules& rules,
                      const Style& style);

}  // namespace clvet
