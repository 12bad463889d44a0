#pragma once

#include "suites/blas/bad_arguments.hpp"
#include "suites/blas/problems.hpp"

namespace clvet::blas_suite {

// The routine must give the right values, touch nothing else, and return an event that tells when.
void add_value_trial(Trials& trials, Case& context, const BlasProblem& problem);

// The routine must return the documented status and change nothing.
void add_error_trial(Trials& trials, Case& context, const BlasProblem& problem,
                     const BadArgument& bad_argument);

}  // namespace clvet::blas_suite
