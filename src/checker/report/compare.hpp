#pragma once

#include "report/report.hpp"
#include "report/terminal.hpp"

namespace clvet {

enum class SpeedChange { same, slower, faster, unclear };

// Compares two sets of samples of one time. `tolerance` is a fraction. The time has changed if even
// the nearest ends of the two noise intervals differ by more than that. It is the same if the
// farthest ends are within twice that.
SpeedChange compare_times(const std::vector<double>& before, const std::vector<double>& after,
                          double tolerance);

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
