// Tries a function of one float on every input.
#pragma once

#include "harness/test.hpp"
#include "suites/builtin/features.hpp"

namespace clvet::builtin_suite {

// The longest that all the slices of one function may take, unless a selector names it.
constexpr double sweep_budget_seconds = 60;

// How long all 2^32 floats would take. It may be far too high if it is within the budget.
double estimate_sweep_seconds(Device& device, const Features& features, const Overload& overload);

// The trial of one slice. `seconds` is the estimate for all of them.
std::unique_ptr<Trial> sweep_trial(Case& context, const Features& features,
                                   const Overload& overload, std::size_t slice, double seconds);

}  // namespace clvet::builtin_suite
