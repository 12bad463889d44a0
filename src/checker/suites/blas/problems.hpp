// The calls that make up a case. They do not depend on the library, so that a subject and its
// reference are given the same numbers.
#pragma once

#include <optional>

#include "harness/test.hpp"
#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

enum class Inputs {
  exact,
  random,
  long_sum,
  extreme,
  nonfinite,
  alpha_zero,
  beta_zero,
  unreferenced,
  minimal,
  empty,
  errors,
};

constexpr std::array<std::string_view, 11> inputs_names = {
    "exact",     "random",       "long_sum", "extreme", "nonfinite", "alpha_zero",
    "beta_zero", "unreferenced", "minimal",  "empty",   "errors"};

bool applies(Inputs inputs, const Routine& routine);
// In the other classes, one case tries every variant.
inline bool has_case_per_variant(Inputs inputs) {
  return inputs <= Inputs::long_sum;
}

// Where an operand lies in its buffer, in elements.
struct Placement {
  std::size_t offset = 0;
  std::size_t gap = 0;  // added to the least leading dimension, increment and batch stride
  std::size_t tail = 16;
  bool reversed = false;  // a negative increment, in a library that has them
};

// One element that is not finite.
struct NonfiniteElement {
  std::size_t operand;
  double value;
};

struct BlasProblem {
  const Routine* routine;
  const Type* type;
  Inputs inputs;
  Scalars scalars;
  std::vector<Placement> placements;  // one for each operand
  bool integers = true;               // else full mantissas
  bool sparse = false;                // a few products in each sum, however long it is
  bool timed = false;                 // the result stays in range when the call is repeated
  // How far the first two operands are scaled towards overflow (1) or underflow (-1).
  std::array<double, 2> scaling = {};
  std::optional<NonfiniteElement> nonfinite_element;
  // For `long_sum`: every element of the first operand, a multiple of 1/32. The others hold ones.
  double repeated = 0;
  std::size_t ordinal = 0;  // its index in the case, which chooses among special contents
};

std::vector<BlasProblem> checked_problems(const Routine& routine, Case& context);
// All of these are verified, and the last is timed.
std::vector<BlasProblem> timed_problems(const Routine& routine, Case& context);

}  // namespace clvet::blas_suite
