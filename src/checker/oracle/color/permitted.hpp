// Which results a colour conversion may give. docs/color.md, "Bounds", has the reasoning.
#pragma once

#include "numeric/allowed.hpp"
#include "numeric/bound.hpp"
#include "oracle/color/picture.hpp"

namespace clvet::color_oracle {

enum class Accuracy {
  formula,  // near the real-valued formula, by any sound method: fixed point, tables or floats
  exact,    // the bits of the fixed-point form
  tight,    // the formula in single precision, rounded once; for what has no fixed-point form
  ideal,    // the formula's own value, unrounded: for measuring distances, never for judging
};

// The bounds that apply to a conversion: always `formula`, and perhaps `exact` and `tight`.
std::vector<Accuracy> accuracies(const Conversion& conversion, Depth depth);
Bound bound_of(const Conversion& conversion, Depth depth, Accuracy accuracy);

// The permitted range of each component of a pixel.
struct Permitted {
  std::array<Interval, 4> components;
  double hue_period = 0;  // if not zero, the first component is an angle

  // The distance from `value` to the nearest permitted value. It is infinite for NaN.
  double distance(std::size_t component, double value) const;
};

// What is permitted at the target's pixel (x, y). `first` points to the source's first sample.
Permitted permitted(const Conversion& conversion, Accuracy accuracy, const Picture& source,
                    const std::byte* first, std::size_t x, std::size_t y);

}  // namespace clvet::color_oracle
