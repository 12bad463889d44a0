// HSV and HLS.
#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

// The hue in sixths of a turn, from -1 to 5, times the chroma.
double scaled_hue(const Color& rgb, double high, double chroma) {
  const auto [red, green, blue, alpha] = rgb;
  if (high == red) {
    return green - blue;
  }
  return high == green ? blue - red + 2 * chroma : red - green + 4 * chroma;
}

// OpenCV multiplies by reciprocals that have 12 fractional bits.
Interval divided_by_table(const Arithmetic& arithmetic, double dividend, double reciprocal) {
  if (arithmetic.is_exact()) {
    return point(std::floor(dividend * std::round(reciprocal * 4096) / 4096 + 0.5));
  }
  const bool ideal = arithmetic.accuracy == Accuracy::ideal;
  return widened(point(dividend * reciprocal), ideal ? 0 : std::abs(dividend) * 0x1p-13);
}

// The fraction of the chroma that an RGB channel gets. It is 1 within a sixth of a turn of the
// channel's own hue, and falls to 0 at two sixths.
double chroma_fraction(double sixths, double channel_hue) {
  return std::clamp(2 - std::abs(std::remainder(sixths - channel_hue, 6)), 0.0, 1.0);
}

}  // namespace

double hue_period(const Format& format, Depth depth) {
  return depth == Depth::f32 ? 360 : (format.variant == Variant::full_hue ? 256 : 180);
}

Intervals hue_from_rgb(const Format& format, const Arithmetic& arithmetic, const Color& rgb) {
  const auto [low, high] = std::minmax({rgb[0], rgb[1], rgb[2]});
  const double chroma = high - low;
  const double peak = arithmetic.peak();
  const double period = hue_period(format, arithmetic.depth);
  const bool is_hsv = format.model == Model::hsv;
  if (chroma == 0) {
    return is_hsv ? points(0, 0, high) : points(0, high, 0);
  }
  const double scaled = scaled_hue(rgb, high, chroma);
  if (is_hsv && !arithmetic.is_float()) {
    return {divided_by_table(arithmetic, scaled, period / (6 * chroma)),
            divided_by_table(arithmetic, chroma, peak / high), point(high)};
  }

  // Implementations commonly add FLT_EPSILON to a divisor, or treat a chroma below it as zero.
  const double epsilon = arithmetic.accuracy == Accuracy::formula ? 0x1p-23 * peak : 0;
  const double hue_scale = chroma <= epsilon ? 0 : chroma / (chroma + epsilon);
  const Interval hue = widened(
      point(scaled / chroma * period / 6),
      (hue_scale == 0 ? period : (1 - hue_scale) * period / 6) + arithmetic.ulps(8) * period);
  if (is_hsv) {
    return {hue, arithmetic.with_ulp_error({chroma / (high + epsilon), chroma / high}, 4),
            point(high)};
  }
  const double sum = high + low;
  // Near white, 2 - (high + low) may be taken from a rounded sum.
  const Interval divisor = sum < peak ? point(sum) : widened(point(2 * peak - sum), epsilon);
  const Interval saturation = arithmetic.with_ulp_error(point(peak * chroma) / divisor, 5);
  return {hue, arithmetic.with_ulp_error(point(sum / 2), 1),
          hue_scale == 0 ? hull(saturation, point(0)) : saturation};
}

Intervals hue_to_rgb(const Format& format, const Arithmetic& arithmetic, const Color& color) {
  // In OpenCV's _FULL codes, a turn of hue is 256 from RGB, but 255 on the way back to RGB.
  const double period = hue_period(format, arithmetic.depth);
  const double sixths = 6 * color[0] / (period == 256 ? 255 : period);
  const double peak = arithmetic.peak();
  const bool is_hsv = format.model == Model::hsv;
  const double chroma = is_hsv ? color[2] * color[1] / peak
                               : (peak - std::abs(2 * color[1] - peak)) * color[2] / peak;
  const double low = is_hsv ? color[2] - chroma : color[1] - chroma / 2;
  // chroma_fraction has a slope of at most 1, so its error is at most that of the hue: a few
  // roundings, at a magnitude of at least one turn.
  const double error = arithmetic.ulps(2) * std::max(std::abs(sixths), 6.0) * chroma +
                       arithmetic.ulps(6) * (low + chroma);
  const auto channel = [&](double channel_hue) {
    return widened(point(low + chroma * chroma_fraction(sixths, channel_hue)), error);
  };
  return {channel(0), channel(2), channel(4)};
}

}  // namespace clvet::color_oracle
