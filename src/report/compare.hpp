#pragma once

#include "report/report.hpp"
#include "report/terminal.hpp"

namespace clvet {

enum class Pace { same, slower, faster, unclear };

// Of two sets of samples of one time. A change must pass `tolerance`, a share, even at the nearest
// ends of the two ranges of noise; to be the same, the farthest ends must be within twice that.
Pace compare_times(const std::vector<double>& before, const std::vector<double>& after,
                   double tolerance);

struct RunComparison {
  std::string text;
  std::size_t in_common = 0;  // cases that both runs ran
  bool has_regression = false;
};

// Cases are matched by their id and their implementation's label.
RunComparison compare(const Report& before, const Report& after, double tolerance,
                      const std::vector<Basis>& fail_on, const Style& style);

}  // namespace clvet
