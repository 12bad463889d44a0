#pragma once

#include <cstdint>

#include "numeric/allowed.hpp"

namespace clvet {

// rte, rtz, rtp and rtn.
enum class Rounding { nearest_even, toward_zero, upward, downward };

Exact round_to_integer(Exact value, Rounding rounding);

// An IEEE 754 binary format.
struct FloatFormat {
  int precision;     // bits, the hidden one included
  int min_exponent;  // of the smallest normal number

  double unit_roundoff() const { return std::ldexp(1.0, -precision); }
  double min_normal() const { return std::ldexp(1.0, min_exponent); }
  double largest() const { return std::ldexp(2 - 2 * unit_roundoff(), 1 - min_exponent); }
  bool is_denormal(double value) const { return value != 0 && std::abs(value) < min_normal(); }

  // The gap between the numbers on either side of `value`; at a power of two, the smaller gap
  // (OpenCL C, "Relative Error as ULPs").
  double ulp(double value) const;
  // With gradual underflow, and overflow to infinity where the mode gives it.
  Exact round(Exact value, Rounding rounding) const;
};

constexpr FloatFormat binary16 = {11, -14};
constexpr FloatFormat binary32 = {24, -126};
constexpr FloatFormat binary64 = {53, -1022};

std::uint16_t to_half(double value, Rounding rounding = Rounding::nearest_even);
float from_half(std::uint16_t bits);

}  // namespace clvet
