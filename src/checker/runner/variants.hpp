// `clvet tune` for test files. docs/test-files.md describes the method.
#pragma once

#include "runner/tuning.hpp"

namespace clvet {

// Searches the variants of each of the plan's benchmarks, which must come from test files. The
// selection holds every variant that may be tried. Throws UsageError and Interrupted.
TuningOutcome search_variants(const Plan& plan, const TuningOptions& options);

}  // namespace clvet
