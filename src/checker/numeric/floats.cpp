#include "numeric/floats.hpp"

#include <CL/cl_half.h>

#include <algorithm>

namespace clvet {

double FloatFormat::ulp(double value) const {
  int exponent = 0;
  const double fraction = std::frexp(std::abs(value), &exponent);
  const int binade = value == 0 ? min_exponent : exponent - (fraction == 0.5 ? 2 : 1);
  return std::ldexp(1.0, std::max(binade, min_exponent) - (precision - 1));
}

std::uint16_t to_half(double value, Rounding rounding) {
  return cl_half_from_double(value, rounding == Rounding::nearest_even ? CL_HALF_RTE : CL_HALF_RTZ);
}

float from_half(std::uint16_t bits) {
  return cl_half_to_float(bits);
}

}  // namespace clvet
