#pragma once

#include "harness/test.hpp"
#include "suites/blas/problems.hpp"

namespace clvet::blas_suite {

enum class Coverage {
  every_element,
  // For sizes where the oracle would take far longer than the subject: every element must be
  // finite, and some in each row and each column are judged.
  sampled,
};

// The routine must give the right values and touch nothing else.
void add_value_trial(Trials& trials, Case& context, const Problem& problem, Coverage coverage);

// The routine must return the documented status and change nothing.
void add_error_trial(Trials& trials, Case& context, const Problem& problem,
                     const Breakage& breakage);

}  // namespace clvet::blas_suite
