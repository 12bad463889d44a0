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

Exact round_to_integer(Exact value, Rounding rounding) {
  switch (rounding) {
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::upward:
      return std::ceil(value);
    case Rounding::downward:
      return std::floor(value);
    default:
      return std::nearbyint(value);
  }
}

Exact FloatFormat::round(Exact value, Rounding rounding) const {
  if (value == 0 || !std::isfinite(value)) {
    return value;
  }
  const int last_place = std::max(std::ilogb(value), min_exponent) - (precision - 1);
  const Exact rounded =
      std::ldexp(round_to_integer(std::ldexp(value, -last_place), rounding), last_place);
  if (std::abs(rounded) <= largest()) {
    return rounded;
  }
  const bool overflows = rounding == Rounding::nearest_even ||
                         rounding == (value > 0 ? Rounding::upward : Rounding::downward);
  return std::copysign(overflows ? HUGE_VAL : largest(), value);
}

std::uint16_t to_half(double value, Rounding rounding) {
  constexpr std::array modes = {CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
  return cl_half_from_double(value, modes.at(static_cast<std::size_t>(rounding)));
}

float from_half(std::uint16_t bits) {
  return cl_half_to_float(bits);
}

}  // namespace clvet
