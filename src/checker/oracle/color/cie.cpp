// CIE 1976 L*a*b* and L*u*v*, over sRGB (IEC 61966-2-1) or linear light.
#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

constexpr Weights white = {0.950456, 1, 1.088754};
constexpr double white_sum = white[0] + 15 * white[1] + 3 * white[2];
constexpr double white_u = 4 * white[0] / white_sum;
constexpr double white_v = 9 * white[1] / white_sum;

// OpenCL allows pow 16 ulp. The other 8 cover the rounding of its exponent and its argument.
constexpr double power_ulps = 16 + 8;

// The range of each component that an 8-bit image maps to the codes 0 to 255.
constexpr Intervals lab_ranges = {{{0, 100}, {-128, 127}, {-128, 127}}};
constexpr Intervals luv_ranges = {{{0, 100}, {-134, 220}, {-140, 122}}};

double srgb_to_light(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double light_to_srgb(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

constexpr double delta = 6.0 / 29;

double cie_f(double t) {
  return t > delta * delta * delta ? std::cbrt(t) : t / (3 * delta * delta) + 4.0 / 29;
}

double cie_f_inverse(double f) {
  return f > delta ? f * f * f : 3 * delta * delta * (f - 4.0 / 29);
}

// Applies a non-decreasing function to an interval.
Interval apply_monotonic(double (*function)(double), Interval a) {
  return {function(a.low), function(a.high)};
}

Intervals transform(const std::array<Weights, 3>& matrix, const Arithmetic& arithmetic,
                    const Intervals& terms) {
  return {arithmetic.float_sum(matrix[0], terms), arithmetic.float_sum(matrix[1], terms),
          arithmetic.float_sum(matrix[2], terms)};
}

Intervals lab_from_xyz(const Arithmetic& arithmetic, const Intervals& xyz) {
  Intervals f;
  for (std::size_t i = 0; i < f.size(); ++i) {
    f[i] = arithmetic.with_ulp_error(apply_monotonic(cie_f, 1 / white[i] * xyz[i]), 6);
  }
  return {116 * f[1] - point(16), 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

Intervals luv_from_xyz(const Arithmetic& arithmetic, const Intervals& xyz) {
  const Interval lightness = lab_from_xyz(arithmetic, xyz)[0];
  const Interval sum = arithmetic.float_sum({1, 15, 3}, xyz);
  if (sum.high == 0) {
    return {lightness, 13 * lightness, 13 * lightness};
  }
  const auto coordinate = [&](Interval share, double of_white) {
    return 13 * lightness *
           widened(arithmetic.with_ulp_error(share / sum, 4) - point(of_white),
                   arithmetic.ulps(2) * of_white);
  };
  return {lightness, coordinate(4 * xyz[0], white_u), coordinate(9 * xyz[1], white_v)};
}

Interval f_inverse_of_sum(const Arithmetic& arithmetic, const Weights& weights,
                          const Intervals& lab) {
  return arithmetic.with_ulp_error(
      apply_monotonic(cie_f_inverse, arithmetic.float_sum(weights, lab, 16.0 / 116)), 3);
}

Intervals xyz_from_lab(const Arithmetic& arithmetic, const Intervals& lab) {
  return {white[0] * f_inverse_of_sum(arithmetic, {1.0 / 116, 1.0 / 500, 0}, lab),
          f_inverse_of_sum(arithmetic, {1.0 / 116, 0, 0}, lab),
          white[2] * f_inverse_of_sum(arithmetic, {1.0 / 116, 0, -1.0 / 200}, lab)};
}

Intervals xyz_from_luv(const Arithmetic& arithmetic, const Intervals& luv) {
  const Interval y = f_inverse_of_sum(arithmetic, {1.0 / 116, 0, 0}, luv);
  // 13 L* times the chromaticity.
  const Interval u = arithmetic.float_sum({13 * white_u, 1, 0}, luv);
  Interval v = arithmetic.float_sum({13 * white_v, 0, 1}, luv);
  // This divisor is near zero only at black or for a triple that is no real colour. Implementations
  // guard against that in different ways, so any result is accepted.
  if (arithmetic.accuracy == Accuracy::formula && v.low < 1 && v.high > -1) {
    v = {-1, 1};
  }
  // At 8 bits the reciprocal is limited as in OpenCV, or else dark colours would come back bright.
  const Interval reciprocal = arithmetic.is_float() ? point(1) / v : clamped(point(1) / v, -1, 1);
  const Interval share = arithmetic.with_ulp_error(0.25 * y * reciprocal, 4);
  const Interval x = 9 * u * share;
  const Interval z = arithmetic.float_sum(
      {1, -5, 0}, {arithmetic.float_sum({156, -3, 0}, {luv[0], u, {}}) * share, y, {}});
  // Most 8-bit triples are no real colour, and OpenCV clamps their X and Z to [0, 2].
  return arithmetic.is_float() ? Intervals{x, y, z}
                               : Intervals{clamped(x, 0, 2), y, clamped(z, 0, 2)};
}

// OpenCV's fixed-point form. Light has 3 fractional bits beyond the code's, the weights have 12,
// and f(t) has 15.
Intervals fixed_point_lab(const Color& rgb, bool is_linear) {
  const auto rounded = [](double value) { return std::floor(value + 0.5); };
  constexpr double full_light = 255 * 8;
  Weights f = {};
  for (std::size_t i = 0; i < f.size(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < 3; ++j) {
      const double light = is_linear ? rgb[j] / 255 : srgb_to_light(rgb[j] / 255);
      sum += rounded(full_light * light) * rounded(4096 * rgb_to_xyz[i][j] / white[i]);
    }
    const double level = rounded(sum / 4096);
    // At two levels f(t) is so near a tie that OpenCV's single precision rounds it the other way.
    const double rounding_error = level == 49 ? -1 : (level == 628 ? 1 : 0);
    f[i] = (rounded(32768 * cie_f(level / full_light)) + rounding_error) / 32768;
  }
  return points(rounded(rounded(116 * 2.55) * f[1] - rounded(16 * 2.55 * 32768) / 32768),
                rounded(500 * (f[0] - f[1])) + 128, rounded(200 * (f[1] - f[2])) + 128);
}

}  // namespace

Intervals cie_from_rgb(const Conversion& conversion, const Arithmetic& arithmetic,
                       const Color& rgb) {
  const bool is_linear = conversion.source.variant == Variant::linear_light;
  if (arithmetic.is_exact()) {
    return fixed_point_lab(rgb, is_linear);
  }
  Intervals light;
  for (std::size_t i = 0; i < light.size(); ++i) {
    const double value = std::clamp(rgb[i] / arithmetic.peak(), 0.0, 1.0);
    light[i] = is_linear ? arithmetic.with_ulp_error(point(value), 1)
                         : arithmetic.with_ulp_error(point(srgb_to_light(value)), power_ulps);
  }
  const bool is_lab = conversion.target.model == Model::lab;
  Intervals result =
      (is_lab ? lab_from_xyz : luv_from_xyz)(arithmetic, transform(rgb_to_xyz, arithmetic, light));
  for (std::size_t i = 0; i < result.size() && !arithmetic.is_float(); ++i) {
    const Interval range = (is_lab ? lab_ranges : luv_ranges)[i];
    result[i] = 255 / (range.high - range.low) * (result[i] - point(range.low));
  }
  return result;
}

Intervals cie_to_rgb(const Conversion& conversion, const Arithmetic& arithmetic,
                     const Color& color) {
  const bool is_lab = conversion.source.model == Model::lab;
  Intervals given = points(color[0], color[1], color[2]);
  for (std::size_t i = 0; i < given.size() && !arithmetic.is_float(); ++i) {
    const Interval range = (is_lab ? lab_ranges : luv_ranges)[i];
    given[i] = arithmetic.float_sum({(range.high - range.low) / 255}, {given[i]}, range.low);
  }
  Intervals rgb =
      transform(xyz_to_rgb, arithmetic, (is_lab ? xyz_from_lab : xyz_from_luv)(arithmetic, given));
  for (Interval& channel : rgb) {
    channel = clamped(channel, 0, 1);
    if (conversion.target.variant != Variant::linear_light) {
      channel = arithmetic.with_ulp_error(apply_monotonic(light_to_srgb, channel), power_ulps);
    }
    channel = arithmetic.peak() * channel;
  }
  return rgb;
}

}  // namespace clvet::color_oracle
