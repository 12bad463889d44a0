// The numbers in a problem's operands. docs/blas-bounds.md says why they are these.
#pragma once

#include <span>

#include "suites/blas/slot.hpp"

namespace clvet::blas_suite {

// Never zero.
Number draw_scalar(const Type& type, bool integer, Random& random);

// What lies in the parts of a buffer that a call must not read.
Bytes poison(const BlasProblem& problem, const Type& type);

struct Filling {
  double quantum;     // see Arithmetic
  std::string notes;  // on what is unusual in the data, for a finding
};

// `longest_sum` is the most products that an output adds up.
Filling fill_operands(const BlasProblem& problem, std::span<const Slot> slots,
                      std::size_t longest_sum, Random& random);

}  // namespace clvet::blas_suite
