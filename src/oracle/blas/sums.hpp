// Each output of a BLAS routine is a sum of products, and this is what may become of one.
#pragma once

#include <cstddef>
#include <span>

#include "numeric/bound.hpp"
#include "numeric/floats.hpp"

namespace clvet::oracle {

constexpr Bound blas_exact_bound = {Basis::derived, "docs/blas-bounds.md, \"Exact inputs\""};
constexpr Bound blas_random_bound = {Basis::derived, "docs/blas-bounds.md, \"Random inputs\""};

struct Sum {
  double value = 0;
  double magnitude = 0;       // the same sum, of absolute values
  std::size_t roundings = 0;  // the most that any one term can pass through

  // How far a result computed in `format` may lie from `value`, in any order, fused or not.
  // `unit_roundoff` is the arithmetic's.
  double error(double unit_roundoff) const;
  // For a sum of integers: whether every partial sum, in any order, is exact in `format`.
  bool is_exact_in(const FloatFormat& format) const;
};

// alpha * dot(a, b) + beta * c, of numbers whose products are exact in a double.
Sum scaled_dot(double alpha, std::span<const double> a, std::span<const double> b, double beta,
               double c);

// alpha * x + y.
Sum scaled_add(double alpha, double x, double y);

}  // namespace clvet::oracle
