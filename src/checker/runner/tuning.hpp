// `clvet tune`. docs/tuning.md describes the method.
#pragma once

#include "runner/tuner.hpp"

namespace clvet {

struct TuningOutcome {
  std::size_t kernels = 0;  // that were searched
  bool has_findings = false;
};

// Both throw UsageError and Interrupted.

// Tunes the kernels that an implementation launches for the plan's benchmarks, and stores the
// result.
TuningOutcome tune_kernels(const Plan& plan, const TuningOptions& options);
// Names the fastest right variant of each of the plan's benchmarks, among those that are selected.
TuningOutcome tune_variants(const Plan& plan, const TuningOptions& options);

}  // namespace clvet
