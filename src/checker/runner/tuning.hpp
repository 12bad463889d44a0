// `clvet tune` for libclvet's kernels. docs/tuning.md describes the method.
#pragma once

#include "runner/lanes.hpp"

namespace clvet {

// A smaller gain may be noise.
constexpr double least_gain = 1.02;
// Of a kernel's share of the budget. The rest is for vetting.
constexpr double searching_part = 0.7;

struct TuningOptions {
  double budget;     // seconds
  std::size_t jobs;  // 0 for as many as suit the machine
  bool has_own_timeout;
  std::function<void(const std::string&)> on_progress;  // one line each
  std::function<void(const std::string&)> on_result;
};

struct TuningOutcome {
  std::size_t kernels = 0;  // that were searched
  bool has_findings = false;
};

// Tunes the kernels that the plan's benchmarks launch. Throws UsageError and Interrupted.
TuningOutcome run_tuning(const Plan& plan, const TuningOptions& options);

}  // namespace clvet
