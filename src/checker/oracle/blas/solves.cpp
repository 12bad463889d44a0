#include "oracle/blas/solves.hpp"

namespace clvet::blas_oracle {

std::vector<double> System::residual_bounds(const Arithmetic& arithmetic) const {
  constexpr double growth = 8;
  constexpr std::size_t division_and_scaling = 8;
  const std::size_t roundings =
      (triangle.rows + division_and_scaling) * (arithmetic.type->is_complex ? 2 : 1);
  const double factor = growth * gamma(roundings, arithmetic.unit_roundoff) * magnitude(alpha);
  std::vector<double> bounds(b.columns);
  for (std::size_t j = 0; j < b.columns; ++j) {
    for (std::size_t i = 0; i < b.rows; ++i) {
      bounds[j] = std::fmax(bounds[j], factor * magnitude(b.at(i, j)));
    }
  }
  return bounds;
}

std::vector<bool> System::nan_dependents() const {
  const std::size_t order = b.rows;
  std::vector<bool> found(order * b.columns);
  for (std::size_t step = 0; step < order; ++step) {
    const std::size_t i = triangle.above == 0 ? step : order - 1 - step;
    const Range range = triangle.row(i);
    bool in_row = false;
    for (std::size_t l = range.first; l < range.end; ++l) {
      in_row = in_row || !is_finite(triangle.at(i, l));
    }
    for (std::size_t j = 0; j < b.columns; ++j) {
      bool reached = in_row || !is_finite(b.at(i, j));
      for (std::size_t l = range.first; l < range.end && !reached; ++l) {
        reached = found[j * order + l];
      }
      found[j * order + i] = reached;
    }
  }
  return found;
}

}  // namespace clvet::blas_oracle
