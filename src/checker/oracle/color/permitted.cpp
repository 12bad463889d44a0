#include "oracle/color/permitted.hpp"

#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

bool is_hue(Model model) {
  return model == Model::hsv || model == Model::hls;
}

bool is_cie(const Conversion& conversion) {
  return conversion.involves(Model::lab) || conversion.involves(Model::luv);
}

// Whether the conversion only moves samples or their bits.
bool only_moves(const Conversion& conversion) {
  const Model from = conversion.source.model;
  const Model to = conversion.target.model;
  if (to == Model::gray) {
    return from == Model::video;
  }
  return (from == Model::rgb || from == Model::gray || from == Model::packed) &&
         (to == Model::rgb || to == Model::packed);
}

bool has_exact_form(const Conversion& conversion, Depth depth) {
  return only_moves(conversion) ||
         (depth != Depth::f32 && !is_cie(conversion) && !is_hue(conversion.source.model) &&
          conversion.target.model != Model::hls && conversion.source.variant != Variant::gradients);
}

// The error that our policy allows on top of the derived error and an integer's final rounding.
double policy_error(const Conversion& conversion, Depth depth, Accuracy accuracy) {
  const bool is_float = depth == Depth::f32;
  if (accuracy == Accuracy::tight) {
    // With the final rounding's 0.5 this makes 0.6, which OpenCL allows a conversion to 8 bits.
    return is_cie(conversion) && !is_float ? 0.1 : 0;
  }
  if (accuracy != Accuracy::formula) {
    return 0;
  }
  // This admits lookup tables and interpolation, and is about the least visible difference.
  if (is_cie(conversion)) {
    return !is_float ? 2.5 : (conversion.target.model == Model::rgb ? 1.0 / 255 : 1);
  }
  // Half a code more admits an implementation that truncates instead of rounding.
  const bool by_floats = is_hue(conversion.source.model) || conversion.target.model == Model::hls;
  return by_floats && !is_float ? 0.5 : 0;
}

Color unpacked(const Format& format, const Color& bytes) {
  const int word = static_cast<int>(bytes[0] + 256 * bytes[1]);
  const int green_bits = format.variant == Variant::five_green_bits ? 5 : 6;
  // The low bits stay zero, so white comes back darker.
  const auto field = [&](int first, int size) {
    return static_cast<double>((word >> first) % (1 << size) << (8 - size));
  };
  return {field(5 + green_bits, 5), field(5, green_bits), field(0, 5),
          green_bits == 6 || word >= 0x8000 ? 255.0 : 0.0};
}

Intervals packed(const Format& format, const Color& rgb, bool has_alpha) {
  const int green_bits = format.variant == Variant::five_green_bits ? 5 : 6;
  const auto field = [&](double value, int first, int size) {
    return static_cast<int>(value) >> (8 - size) << first;
  };
  const int word = field(rgb[0], 5 + green_bits, 5) + field(rgb[1], 5, green_bits) +
                   field(rgb[2], 0, 5) + (green_bits == 5 && has_alpha && rgb[3] != 0 ? 0x8000 : 0);
  return points(word % 256, word >> 8, 0);
}

// Reads a source pixel. Bayer, packed and gray pixels are expanded to R, G, B and A; the others
// keep their own components.
Color read_color(const Picture& source, const std::byte* first, std::size_t x, std::size_t y) {
  if (source.format.model == Model::bayer) {
    return demosaiced(source, first, x, y);
  }
  Color color = source.get(first, x, y);
  if (source.format.model == Model::packed) {
    return unpacked(source.format, color);
  }
  if (source.components() == 1) {
    color[2] = color[1] = color[0];
  }
  color[3] = source.channels == 4 ? color[3] : peak_value(source.depth);
  return color;
}

Intervals scaled_by_alpha(const Conversion& conversion, const Arithmetic& arithmetic,
                          const Color& color) {
  const bool multiply = conversion.target.model == Model::premultiplied;
  const double factor = multiply ? color[3] : 255;
  const double divisor = multiply ? 255 : color[3];
  Intervals result = {};
  for (std::size_t i = 0; i < result.size() && divisor != 0; ++i) {
    // OpenCV adds 128 before it divides by 255, which is a little more than half.
    const double half = multiply ? 128 : std::floor(divisor / 2);
    const double product = color[i] * factor;
    const bool may_round_up = multiply && arithmetic.accuracy == Accuracy::formula;
    result[i] = arithmetic.is_exact()
                    ? point(std::floor((product + half) / divisor))
                    : Interval{product / divisor, (product + (may_round_up ? 1 : 0)) / divisor};
  }
  return result;
}

Intervals evaluate(const Conversion& conversion, const Arithmetic& arithmetic, const Color& color,
                   bool has_alpha) {
  const Format& from = conversion.source;
  const Format& to = conversion.target;
  if (to.model == Model::packed) {
    return packed(to, color, has_alpha);
  }
  if (only_moves(conversion)) {
    return points(color[0], color[1], color[2]);
  }
  if (from.model == Model::bayer) {
    // The exact form rounds ties up. These means are multiples of 1/4, so adding 1/8 moves only
    // ties.
    const double tie_bias = arithmetic.is_exact() ? 0.125 : 0;
    return to.model == Model::gray
               ? Intervals{bayer_gray(arithmetic, color)}
               : points(color[0] + tie_bias, color[1] + tie_bias, color[2] + tie_bias);
  }
  if (conversion.involves(Model::premultiplied)) {
    return scaled_by_alpha(conversion, arithmetic, color);
  }
  const bool to_rgb = to.model == Model::rgb;
  if (is_cie(conversion)) {
    return (to_rgb ? cie_to_rgb : cie_from_rgb)(conversion, arithmetic, color);
  }
  const Format& other = to_rgb ? from : to;
  if (is_hue(other.model)) {
    return (to_rgb ? hue_to_rgb : hue_from_rgb)(other, arithmetic, color);
  }
  return (to_rgb ? linear_to_rgb : linear_from_rgb)(other.model, arithmetic, color);
}

}  // namespace

std::vector<Accuracy> accuracies(const Conversion& conversion, Depth depth) {
  if (has_exact_form(conversion, depth)) {
    return {Accuracy::formula, Accuracy::exact};
  }
  if (conversion.target.model == Model::lab && depth == Depth::u8) {
    return {Accuracy::formula, Accuracy::exact, Accuracy::tight};
  }
  if (is_cie(conversion) || is_hue(conversion.source.model) || is_hue(conversion.target.model)) {
    return {Accuracy::formula, Accuracy::tight};
  }
  return {Accuracy::formula};
}

Bound bound_of(const Conversion& conversion, Depth depth, Accuracy accuracy) {
  const bool derived = only_moves(conversion) || (accuracy == Accuracy::formula &&
                                                  policy_error(conversion, depth, accuracy) == 0);
  return {derived ? Basis::derived : Basis::policy, "docs/color.md, \"Bounds\""};
}

double Permitted::distance(std::size_t component, double value) const {
  const Interval range = components[component];
  const auto from = [&](double v) { return std::max({range.low - v, v - range.high, 0.0}); };
  if (std::isnan(value)) {
    return HUGE_VAL;
  }
  if (component != 0 || hue_period == 0) {
    return from(value);
  }
  // Hue is circular, so 0 and a whole turn are equal, but a value outside that range is wrong.
  const double outside = std::max({-value, value - hue_period, 0.0});
  return std::max(outside,
                  std::min({from(value), from(value - hue_period), from(value + hue_period)}));
}

Permitted permitted(const Conversion& conversion, Accuracy accuracy, const Picture& source,
                    const std::byte* first, std::size_t x, std::size_t y) {
  const Arithmetic arithmetic = {source.depth, accuracy};
  const Color color = read_color(source, first, x, y);
  const Intervals values =
      conversion.target.layout == Layout::pairs
          ? pair_from_rgb(arithmetic, color,
                          source.get(first, std::min(x ^ 1, source.width - 1), y))
          : evaluate(conversion, arithmetic, color, source.channels == 4);
  const double slack = policy_error(conversion, source.depth, accuracy);
  Permitted result;
  result.components[3] = point(color[3]);
  result.hue_period =
      is_hue(conversion.target.model) ? hue_period(conversion.target, source.depth) : 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Interval range = widened(values[i], slack);
    if (!arithmetic.is_float() && accuracy != Accuracy::ideal) {
      range = nearest_integers(range);
    }
    const bool saturates = !arithmetic.is_float() && (i != 0 || result.hue_period == 0);
    result.components[i] = saturates ? clamped(range, 0, arithmetic.peak()) : range;
  }
  return result;
}

}  // namespace clvet::color_oracle
