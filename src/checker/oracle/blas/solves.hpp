// A triangular solve is judged by its residual: see docs/blas-bounds.md, "Triangular solves".
#pragma once

#include "oracle/blas/sums.hpp"

namespace clvet::blas_oracle {

// triangle * X = alpha * b
struct System {
  Matrix triangle;
  Number alpha;
  Matrix b;

  // For each column, how far triangle * X may lie from alpha * b. It holds for substitution and
  // for inverted diagonal blocks, if the diagonal's moduli are at least 1 and the other magnitudes
  // in each row and column add up to no more than 1/4.
  std::vector<double> residual_bounds(const Arithmetic& arithmetic) const;

  // Which elements of X depend on a NaN, in column-major order.
  std::vector<bool> nan_dependents() const;
};

}  // namespace clvet::blas_oracle
