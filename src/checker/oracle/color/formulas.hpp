// The formulas of the colour conversions, in interval arithmetic. Each interval holds every value
// that a correct implementation may have before its last rounding.
#pragma once

#include <algorithm>

#include "oracle/color/permitted.hpp"

namespace clvet::color_oracle {

using Intervals = std::array<Interval, 3>;
using Weights = std::array<double, 3>;

constexpr Interval point(double value) {
  return {value, value};
}

constexpr Intervals points(double first, double second, double third) {
  return {point(first), point(second), point(third)};
}

constexpr Interval operator+(Interval a, Interval b) {
  return {a.low + b.low, a.high + b.high};
}

constexpr Interval operator-(Interval a, Interval b) {
  return {a.low - b.high, a.high - b.low};
}

constexpr Interval operator*(double factor, Interval a) {
  return factor < 0 ? Interval{factor * a.high, factor * a.low}
                    : Interval{factor * a.low, factor * a.high};
}

constexpr Interval hull(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

constexpr Interval operator*(Interval a, Interval b) {
  return hull(a.low * b, a.high * b);
}

// If the divisor may be zero, the quotient is a huge range. It is finite, since Inf * 0 would give
// NaN later.
constexpr Interval operator/(Interval a, Interval b) {
  constexpr double huge = 1e60;
  return a * (b.low <= 0 && b.high >= 0 ? Interval{-huge, huge} : Interval{1 / b.high, 1 / b.low});
}

constexpr double magnitude(Interval a) {
  return std::max(-a.low, a.high);
}

constexpr Interval widened(Interval a, double error) {
  return {a.low - error, a.high + error};
}

constexpr Interval clamped(Interval a, double low, double high) {
  return {std::clamp(a.low, low, high), std::clamp(a.high, low, high)};
}

// The integers to which the interval's values may round. A tie may go either way.
inline Interval nearest_integers(Interval a) {
  return {std::ceil(a.low - 0.5) + 0.0, std::floor(a.high + 0.5)};
}

// The depth and the bound for which a formula is evaluated.
struct Arithmetic {
  Depth depth;
  Accuracy accuracy;

  bool is_float() const { return depth == Depth::f32; }
  bool is_exact() const { return accuracy == Accuracy::exact; }
  double peak() const { return peak_value(depth); }
  // The largest relative error that `count` units in the last place of a float can amount to.
  double ulps(double count) const { return accuracy == Accuracy::ideal ? 0 : count * 0x1p-23; }
  Interval with_ulp_error(Interval a, double count) const {
    return widened(a, ulps(count) * magnitude(a));
  }

  // A weighted sum in single precision, added in any order, with its weights rounded to floats.
  Interval float_sum(const Weights& weights, const Intervals& terms, double offset = 0) const;
};

// sRGB's primaries and D65, to the six places that OpenCV's documentation gives.
constexpr std::array<Weights, 3> rgb_to_xyz = {{{0.412453, 0.357580, 0.180423},
                                                {0.212671, 0.715160, 0.072169},
                                                {0.019334, 0.119193, 0.950227}}};
constexpr std::array<Weights, 3> xyz_to_rgb = {{{3.240479, -1.53715, -0.498535},
                                                {-0.969256, 1.875991, 0.041556},
                                                {0.055648, -0.204043, 1.057311}}};

// Gray, XYZ, YCrCb, YUV and video.
Intervals linear_from_rgb(Model model, const Arithmetic& arithmetic, const Color& rgb);
Intervals linear_to_rgb(Model model, const Arithmetic& arithmetic, const Color& color);
// Packed 4:2:2, whose chroma is that of the mean of a pixel and its partner.
Intervals pair_from_rgb(const Arithmetic& arithmetic, const Color& rgb, const Color& partner);

// R, G, B and A at a pixel of a Bayer mosaic, unrounded.
Color demosaiced(const Picture& source, const std::byte* first, std::size_t x, std::size_t y);
// The gray of a demosaiced pixel, whose components are multiples of 1/4.
Interval bayer_gray(const Arithmetic& arithmetic, const Color& rgb);

// HSV and HLS.
double hue_period(const Format& format, Depth depth);
Intervals hue_from_rgb(const Format& format, const Arithmetic& arithmetic, const Color& rgb);
Intervals hue_to_rgb(const Format& format, const Arithmetic& arithmetic, const Color& color);

// Lab and Luv.
Intervals cie_from_rgb(const Conversion& conversion, const Arithmetic& arithmetic,
                       const Color& rgb);
Intervals cie_to_rgb(const Conversion& conversion, const Arithmetic& arithmetic,
                     const Color& color);

}  // namespace clvet::color_oracle
