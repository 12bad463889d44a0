#pragma once

#include "report/report.hpp"
#include "report/terminal.hpp"

namespace clvet {

enum class SpeedChange { same, slower, faster, unclear };

// Of two sets of samples of one time. A change must pass `tolerance`, a share, even at the nearest
// ends of the two ranges of noise; to be the same, the farthest ends must be within twice that.
SpeedChange compare_times(const std::vector<double>& before, const std::vector<double>& after,
                          double tolerance);

struct RunComparison {
  std::string text;
  std::size_t in_common = 0;  // cases that both runs ran
  bool has_regression = false;
};

struct ComparisonRules {
  double tolerance;  // a share
  std::vector<Basis> fail_on;
  bool fail_on_lost;  // a case that ran, and is now skipped or absent, is a regression
};

// Cases are matched by their id and their implementation's label.
RunComparison compare(const Report& before, const Report& after, const ComparisonRules& rules,
                      const Style& style);

}  // namespace clvet
