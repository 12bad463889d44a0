#include "oracle/blas/sums.hpp"

#include <limits>

namespace clvet::oracle {
namespace {

// The bound on the relative error of a product of `count` factors 1 + d, each with |d| <= unit.
double gamma(std::size_t count, double unit) {
  const double sum = static_cast<double>(count) * unit;
  return sum < 1 ? sum / (1 - sum) : std::numeric_limits<double>::infinity();
}

}  // namespace

double Sum::error(double unit_roundoff) const {
  // The second term is for our own roundings, of `value` and of `magnitude`.
  return (gamma(roundings, unit_roundoff) + gamma(2 * roundings, 0x1p-53)) * magnitude;
}

bool Sum::is_exact_in(const FloatFormat& format) const {
  return magnitude <= std::ldexp(1.0, format.precision);
}

Sum scaled_dot(double alpha, std::span<const double> a, std::span<const double> b, double beta,
               double c) {
  double dot = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    dot += a[i] * b[i];
    magnitude += std::abs(a[i] * b[i]);
  }
  return {alpha * dot + beta * c, std::abs(alpha) * magnitude + std::abs(beta * c), a.size() + 2};
}

Sum scaled_add(double alpha, double x, double y) {
  return {alpha * x + y, std::abs(alpha * x) + std::abs(y), 2};
}

}  // namespace clvet::oracle
