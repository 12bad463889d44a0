// The routines whose results are not sums of products.
#pragma once

#include <span>

#include "oracle/blas/sums.hpp"

namespace clvet::blas_oracle {

// A number that a routine returned, or one computed from its results, and its permitted values.
struct ScalarCheck {
  std::string name;
  double got;
  Allowed allowed;
};

using ScalarChecks = std::vector<ScalarCheck>;

ScalarChecks norm(const Matrix& x, double got, const Arithmetic& arithmetic);

// Judges amax, amin, max and min, which compare magnitudes or else real parts. `got` counts from 0.
// The first of tied elements is the answer, unless `any_tie`.
ScalarChecks search(bool by_magnitude, bool for_largest, const Matrix& x, double got, bool any_tie,
                    const Arithmetic& arithmetic);

// These judge rotg and rotmg. Both take the operands in the routine's own order, as they were
// before the call and after it.
ScalarChecks rotation(std::span<const Matrix> before, std::span<const Matrix> after,
                      const Arithmetic& arithmetic);
ScalarChecks modified_rotation(std::span<const Matrix> before, std::span<const Matrix> after,
                               const Arithmetic& arithmetic);

// The 2x2 matrix, by rows, that the five parameters of rotm stand for. NaN for an unknown flag.
std::array<double, 4> rotation_matrix(const Matrix& parameters);

}  // namespace clvet::blas_oracle
