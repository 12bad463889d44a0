#pragma once

#include "numeric/bound.hpp"

namespace clvet::oracle {

// A result may lie up to `error` from `value`.
struct Ideal {
  double value;
  double error;
};

constexpr Bound color_formula_bound = {Basis::derived, "docs/color.md, \"Bounds\""};
constexpr Bound color_exact_bound = {Basis::policy, "docs/color.md, \"Bounds\""};

// Luma by ITU-R BT.601, of 8-bit channels.
Ideal gray_formula(int red, int green, int blue);
// OpenCV's fixed-point form of it.
Ideal gray_fixed_point(int red, int green, int blue);

}  // namespace clvet::oracle
