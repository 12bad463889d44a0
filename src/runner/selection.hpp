#pragma once

#include <vector>

#include "harness/test.hpp"

namespace clvet {

enum class Mode { check, bench };

// The selected cases of one test.
struct Selected {
  const Suite* suite;
  const Test* test;
  std::vector<CaseId> cases;
};

using Selection = std::vector<Selected>;

// Each case once, in the suites' order; no selectors select every case. Throws UsageError for a
// selector that could match nothing on any device.
Selection select_cases(const Suites& suites, const Words& selectors, Mode mode);

}  // namespace clvet
