// The numbers in a problem's operands. docs/blas-bounds.md explains how they are chosen.
#pragma once

#include <span>
#include <utility>

#include "suites/blas/blas_array.hpp"

namespace clvet::blas_suite {

// Draws an alpha or a beta, which is never zero.
Number draw_scalar(const Type& type, bool integer, Random& random);

// What lies in the parts of a buffer that a call must not read.
Bytes poison(const BlasProblem& problem, const Type& type);

// Returns the Arithmetic::quantum of the data, and a finding's note on what is unusual in it.
// `longest_sum` is the most products that an output adds up.
std::pair<double, std::string> fill_operands(const BlasProblem& problem,
                                             std::span<const BlasArray> arrays,
                                             std::size_t longest_sum, Random& random);

}  // namespace clvet::blas_suite
