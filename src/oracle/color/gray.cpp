#include "oracle/color/gray.hpp"

namespace clvet::oracle {

Ideal gray_formula(int red, int green, int blue) {
  // One rounding to a whole code, and three coefficients rounded to 14 or more fractional bits.
  return {0.299 * red + 0.587 * green + 0.114 * blue, 0.5 + (red + green + blue) * 0x1p-15};
}

Ideal gray_fixed_point(int red, int green, int blue) {
  constexpr int one = 1 << 15;
  const int gray = (9798 * red + 19235 * green + 3735 * blue + one / 2) / one;
  return {static_cast<double>(gray), 0};
}

}  // namespace clvet::oracle
