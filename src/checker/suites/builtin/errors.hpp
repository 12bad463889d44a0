// How wrong or how nearly right results are: evidence, measurements and plots.
#pragma once

#include "harness/script_trial.hpp"
#include "suites/builtin/calls.hpp"

namespace clvet::builtin_suite {

// The evidence of one wrong lane, less the C expression for what came back.
Mismatch mismatch_of(const Calls& calls, std::size_t call, std::size_t lane, const Allowed& allowed,
                     Exact got);

Measurement measurement_of(const Calls& calls, std::size_t call, std::size_t lane, double error);

struct ErrorPoint {
  double input;
  double error;
};

// The worst of each range of the points. `worst` gives the unit and the limit.
std::optional<ErrorPlot> plot_of(std::vector<ErrorPoint> points, const Measurement& worst);

}  // namespace clvet::builtin_suite
