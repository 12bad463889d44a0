// The formulas are those of ITU-R BT.601, BT.709 and BT.2020, quantized as in ITU-T H.273.
#include "oracle/color/video.hpp"

#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

// E'Y, E'Cb and E'Cr of E'R, E'G and E'B.
Weights signals_of(const VideoMatrix& matrix, const Weights& rgb) {
  const double y =
      matrix.red * rgb[0] + (1 - matrix.red - matrix.blue) * rgb[1] + matrix.blue * rgb[2];
  return {y, (rgb[2] - y) / (2 - 2 * matrix.blue), (rgb[0] - y) / (2 - 2 * matrix.red)};
}

// The same equations, solved for E'R, E'G and E'B.
Weights primaries_of(const VideoMatrix& matrix, const Weights& signals) {
  const double red = signals[0] + signals[2] * (2 - 2 * matrix.red);
  const double blue = signals[0] + signals[1] * (2 - 2 * matrix.blue);
  return {red,
          (signals[0] - matrix.red * red - matrix.blue * blue) / (1 - matrix.red - matrix.blue),
          blue};
}

// A sample is `zero + gain * signal`.
struct Coding {
  double zero;
  double gain;
};

Coding coding_of(const FramePicture& picture, const VideoSettings& settings,
                 std::size_t component) {
  if (picture.format.is_rgb()) {
    return {0, picture.peak()};
  }
  const int more_bits = picture.format.bits - 8;
  const double chroma_zero = std::ldexp(128, more_bits);
  if (settings.is_full_range) {
    return {component == 0 ? 0 : chroma_zero, picture.peak()};
  }
  return component == 0 ? Coding{std::ldexp(16, more_bits), std::ldexp(219, more_bits)}
                        : Coding{chroma_zero, std::ldexp(224, more_bits)};
}

// A source pixel along one axis, and its weight.
struct Tap {
  std::size_t pixel = 0;
  double weight = 0;
  // For a tap beyond the picture's edge, `pixel` is the last one, and this leads to its neighbour.
  int inward = 0;
};

using Taps = std::array<Tap, 3>;

// Linear interpolation between the two chroma samples on either side of a pixel.
Taps interpolating(double pixel, double offset, std::size_t samples) {
  const double position = std::clamp((pixel - offset) / 2, 0.0, static_cast<double>(samples - 1));
  const auto before = static_cast<std::size_t>(position);
  const double share = position - std::floor(position);
  return {{{2 * before, 1 - share}, {2 * before + 2, share}}};
}

// The mean over two pixels' width around a chroma sample, with each pixel a constant over its own.
Taps averaging(double first_pixel, double offset, std::size_t pixels) {
  Taps taps;
  const double position = first_pixel + offset;
  double pixel = std::floor(position) - 1;
  for (Tap& tap : taps) {
    tap = {static_cast<std::size_t>(std::clamp(pixel, 0.0, static_cast<double>(pixels - 1))),
           std::clamp(1.5 - std::abs(pixel - position), 0.0, 1.0) / 2};
    // A sample that lies on the last pixel has half a pixel of its width outside.
    if (offset != 0.5 && static_cast<double>(tap.pixel) != pixel && pixels > 1) {
      tap.inward = tap.pixel == 0 ? 1 : -1;
    }
    pixel += 1;
  }
  return taps;
}

Taps taps_of(const FrameConversion& conversion, bool is_chroma, std::size_t axis,
             std::size_t pixel) {
  const FramePicture& source = conversion.source;
  const bool to_rgb = conversion.target.format.is_rgb();
  const std::size_t sharing = (to_rgb ? source : conversion.target).format.sharing[axis];
  if (!is_chroma || sharing == 1 || (to_rgb && !conversion.settings.interpolates)) {
    return {{{pixel, 1}}};
  }
  return (to_rgb ? interpolating : averaging)(
      static_cast<double>(pixel), conversion.settings.siting.offset[axis], source.samples(1, axis));
}

// A component of the source, at the place of the target's sample.
Interval resampled(const FrameConversion& conversion, const Arithmetic& arithmetic,
                   const PlaneAddresses& planes, std::size_t component, const Taps& along_x,
                   const Taps& along_y) {
  const FramePicture& source = conversion.source;
  const bool is_float = source.depth == Depth::f32;
  const auto at = [&](std::size_t x, std::size_t y) {
    const double value = source.get(planes, x, y, component);
    return point(is_float && conversion.settings.clamps ? std::clamp(value, 0.0, 1.0) : value);
  };
  const bool is_formula = arithmetic.accuracy == Accuracy::formula;
  Interval mean = point(0);
  double size = 0;
  int count = 0;
  for (const Tap& row : along_y) {
    for (const Tap& column : along_x) {
      if (const double weight = row.weight * column.weight; weight != 0) {
        Interval value = at(column.pixel, row.pixel);
        // No standard says what lies beyond the edge: the last pixel again, or its neighbour.
        if (is_formula && (column.inward != 0 || row.inward != 0)) {
          const std::size_t x = column.pixel + column.inward;
          const std::size_t y = row.pixel + row.inward;
          value = hull(hull(value, at(x, y)), hull(at(x, row.pixel), at(column.pixel, y)));
        }
        mean = mean + weight * value;
        size += weight * magnitude(value);
        ++count;
      }
    }
  }
  // In single precision each addition rounds by half an ulp. In fixed point the mean may be rounded
  // to a whole code.
  const bool may_round = is_formula && count > 1 && !is_float;
  return widened(mean, arithmetic.ulps(0.5 * (count - 1)) * size + (may_round ? 0.5 : 0));
}

// The target's component before it is clamped, scaled or rounded, and the sum of its terms' sizes.
std::pair<Interval, double> transformed(const FrameConversion& conversion,
                                        const Arithmetic& arithmetic, const Intervals& samples,
                                        std::size_t component) {
  const VideoSettings& settings = conversion.settings;
  const auto formula = conversion.target.format.is_rgb() ? primaries_of : signals_of;
  const Coding out = coding_of(conversion.target, settings, component);
  // Weights reach 2.2, so signed 16-bit fixed point has 13 fractional bits. The weights and one
  // intermediate result may be rounded to that, as shares of each side's whole range.
  const double fixed_point_error =
      arithmetic.accuracy == Accuracy::formula ? 0x1p-14 * conversion.target.peak() : 0;
  Interval total = widened(point(out.zero), fixed_point_error);
  double size = out.zero;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Weights unit = {};
    unit[i] = 1;
    const Coding in = coding_of(conversion.source, settings, i);
    const double weight = formula(settings.matrix, unit)[component] * out.gain / in.gain;
    const Interval term = samples[i] - point(in.zero);
    const double weight_error = weight == 0 ? 0 : fixed_point_error / conversion.source.peak();
    total = widened(total + weight * term, weight_error * magnitude(term));
    // The zero may be subtracted before the multiplication or after it.
    size += std::abs(weight) * (magnitude(samples[i]) + in.zero);
  }
  return {total, size};
}

}  // namespace

Bound frame_bound(Accuracy accuracy) {
  return {accuracy == Accuracy::formula ? Basis::derived : Basis::policy,
          "docs/video.md, \"Bounds\""};
}

Permitted permitted(const FrameConversion& conversion, Accuracy accuracy,
                    const PlaneAddresses& source, std::size_t x, std::size_t y) {
  const FramePicture& target = conversion.target;
  const VideoSettings& settings = conversion.settings;
  const Arithmetic arithmetic = {target.depth, accuracy};
  const bool to_rgb = target.format.is_rgb();
  Permitted result = {};
  result.components[3] = point(target.peak());
  Intervals samples = {};
  for (std::size_t out = 0; out < 3 && target.owns(x, y, out); ++out) {
    // R, G and B come from the same three samples, and so do U and V.
    for (std::size_t in = 0; in < 3 && out < (to_rgb ? 1 : 2); ++in) {
      const bool is_chroma = (to_rgb ? in : out) != 0;
      samples[in] =
          resampled(conversion, arithmetic, source, in, taps_of(conversion, is_chroma, 0, x),
                    taps_of(conversion, is_chroma, 1, y));
    }
    auto [value, size] = transformed(conversion, arithmetic, samples, out);
    // Each term passes through at most eight roundings of half an ulp: one to compute it, two of
    // its weight and the scale, one of the product, and four additions.
    value = widened(value, arithmetic.ulps(4) * size);
    if (settings.clamps || !arithmetic.is_float()) {
      value = clamped(value, 0, target.peak());
    }
    if (const double scale = settings.scale[out], offset = settings.offset[out];
        scale != 1 || offset != 0) {
      value = widened(scale * value + point(offset),
                      arithmetic.ulps(2) * (std::abs(scale) * magnitude(value) + std::abs(offset)));
    }
    if (!arithmetic.is_float() && accuracy != Accuracy::ideal) {
      value = nearest_integers(value);
    }
    result.components[out] = arithmetic.is_float() ? value : clamped(value, 0, target.peak());
  }
  return result;
}

}  // namespace clvet::color_oracle
