#include "oracle/image/sampling.hpp"

#include <algorithm>
#include <limits>

#include "numeric/floats.hpp"

namespace clvet::oracle {
namespace {

// These tolerances are in texels. They are policy: see docs/image-bounds.md.
constexpr double nearest_tolerance = 0.1;
constexpr double weight_tolerance = 0x1p-8;

constexpr std::size_t border = std::numeric_limits<std::size_t>::max();

// Maps a texel index, which may lie outside the image, to the texel that the address mode selects,
// or to `border`. This equals the specification's formula for every mode and filter, in exact
// arithmetic.
std::size_t texel_at(double position, std::size_t size, Address address) {
  const auto count = static_cast<std::int64_t>(size);
  const auto index = static_cast<std::int64_t>(position);
  if (address == Address::repeat || address == Address::mirrored_repeat) {
    const std::int64_t period = address == Address::repeat ? count : 2 * count;
    const std::int64_t phase = (index % period + period) % period;
    return phase < count ? phase : period - 1 - phase;
  }
  if (address == Address::clamp && (index < 0 || index >= count)) {
    return border;
  }
  return std::clamp<std::int64_t>(index, 0, count - 1);
}

double in_texels(const Image& image, const Sampler& sampler, const Coordinate& at,
                 std::size_t axis) {
  return at[axis] *
         (sampler.coord == Coord::normalized ? static_cast<double>(image.size[axis]) : 1);
}

// Bounds the rounding error of a few float operations on a position and on the image's size.
double float_slack(double position, std::size_t size) {
  return (std::abs(position) + static_cast<double>(size)) * 0x1p-22;
}

// The texels of one axis that a read may touch.
struct Taps {
  std::array<std::size_t, 3> texels = {};
  std::array<double, 3> weights = {1, 0, 0};
  std::size_t count = 1;
};

struct Footprint {
  std::array<Taps, 3> taps;
  double weight_error = 0;  // summed over the axes

  // Calls visit(colour, weight) for each texel.
  template <class Visit>
  void for_each(const Image& image, const Precision& precision, Visit visit) const {
    const Triple counts = {taps[0].count, taps[1].count, taps[2].count};
    for (std::size_t i = 0; i < volume(counts); ++i) {
      const Triple tap = position_at(i, counts);
      const Triple at = {taps[0].texels[tap[0]], taps[1].texels[tap[1]], taps[2].texels[tap[2]]};
      const bool outside = at[0] == border || at[1] == border || at[2] == border;
      visit(outside ? border_color(image.format)
                    : read_pixel(image.format, image.pixel(at), precision),
            taps[0].weights[tap[0]] * taps[1].weights[tap[1]] * taps[2].weights[tap[2]]);
    }
  }
};

Footprint footprint_of(const Image& image, const Sampler& sampler, const Coordinate& at) {
  const bool linear = sampler.filter == Filter::linear;
  Footprint footprint;
  for (std::size_t axis = 0; axis < image.dim->axes; ++axis) {
    const double position = in_texels(image, sampler, at, axis) - (linear ? 0.5 : 0);
    const double tolerance = sampler.is_exact() ? 0
                                                : (linear ? weight_tolerance : nearest_tolerance) +
                                                      float_slack(position, image.size[axis]);
    const double first = std::floor(position - tolerance);
    Taps& taps = footprint.taps[axis];
    taps.count =
        static_cast<std::size_t>(std::floor(position + tolerance) - first) + (linear ? 2 : 1);
    for (std::size_t i = 0; i < taps.count; ++i) {
      const double texel = first + static_cast<double>(i);
      taps.texels.at(i) = texel_at(texel, image.size[axis], sampler.address);
      taps.weights.at(i) = std::max(0.0, 1 - std::abs(position - texel));
    }
    footprint.weight_error += tolerance;
  }
  if (image.dim->is_array) {
    // Ties go to even (OpenCL C, "Selecting an Image From an Image Array").
    const std::size_t axis = image.dim->axes;
    footprint.taps[axis].texels[0] =
        texel_at(std::nearbyint(at[axis]), image.size[axis], Address::clamp_to_edge);
  }
  return footprint;
}

// Hardware may round a filtered result to the precision of the format, or of the built-in.
double filter_rounding(const Image& image, const Precision& precision, std::size_t channel,
                       double largest) {
  const Format& format = image.format;
  const bool in_half = precision.half_builtin || format.type->encoding == Encoding::half;
  double error = static_cast<double>(image.dim->axes + 2) * binary32.ulp(largest);
  if (in_half) {
    error += binary16.ulp(largest);
  }
  for (const Field& field : format.fields) {
    const bool feeds_channel = field.channel == channel || format.order->has('i') ||
                               (format.order->has('l') && channel < 3);
    if (format.type->is_normalized() && feeds_channel) {
      error += 1 / largest_code(format, field);
    }
  }
  return error;
}

AllowedColor filtered(const Image& image, const Footprint& footprint, const Precision& precision) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::array<Interval, 4> sums = {};
  std::array<Interval, 4> ranges = {};
  ranges.fill({infinity, -infinity});
  footprint.for_each(image, precision, [&](const AllowedColor& color, double weight) {
    for (std::size_t channel = 0; channel < color.size(); ++channel) {
      const auto [low, high] = color[channel].hull();
      sums[channel] = {sums[channel].low + weight * low, sums[channel].high + weight * high};
      ranges[channel] = {std::min(ranges[channel].low, low), std::max(ranges[channel].high, high)};
    }
  });
  AllowedColor color;
  for (std::size_t channel = 0; channel < color.size(); ++channel) {
    const auto [low, high] = ranges[channel];
    const double error = footprint.weight_error * (high - low) +
                         filter_rounding(image, precision, channel, std::max(-low, high));
    color[channel] = Allowed::between(sums[channel].low - error, sums[channel].high + error);
  }
  return color;
}

}  // namespace

bool Sampler::is_legal() const {
  const bool repeats = address == Address::repeat || address == Address::mirrored_repeat;
  return (!repeats || coord == Coord::normalized) &&
         (coord != Coord::integer || filter == Filter::nearest);
}

bool is_defined(const Image& image, const Sampler& sampler, const Coordinate& at) {
  for (std::size_t axis = 0; axis < image.dim->axes; ++axis) {
    const double position = in_texels(image, sampler, at, axis);
    const auto size = static_cast<double>(image.size[axis]);
    // Beyond this limit, a float's rounding error is too large beside the tolerances.
    if (std::abs(position) > (sampler.is_exact() ? 0x1p30 : 0x1p17)) {
      return false;
    }
    // With CLK_ADDRESS_NONE, every texel that the device may touch must lie inside the image.
    const bool linear = sampler.filter == Filter::linear;
    const double margin = linear ? 0.5 + 2 * weight_tolerance : 0;
    const double far_margin = linear || sampler.is_exact() ? margin : nearest_tolerance;
    if (sampler.address == Address::none && !(position >= margin && position < size - far_margin)) {
      return false;
    }
  }
  const std::size_t layer = image.dim->axes;
  return !image.dim->is_array || sampler.address != Address::none ||
         (at[layer] > -0.5 && at[layer] < static_cast<double>(image.size[layer]) - 0.5);
}

void sample(const Image& image, const Sampler& sampler, const Coordinate& at,
            const Precision& precision, std::vector<AllowedColor>& colors) {
  const Footprint footprint = footprint_of(image, sampler, at);
  colors.clear();
  if (sampler.filter == Filter::linear) {
    colors.push_back(filtered(image, footprint, precision));
    return;
  }
  footprint.for_each(image, precision,
                     [&](const AllowedColor& color, double) { colors.push_back(color); });
}

Bound sampling_bound(const Format& format, const Sampler& sampler) {
  if (sampler.filter == Filter::linear) {
    return {Basis::policy, "docs/image-bounds.md, \"Linear filtering\""};
  }
  if (!sampler.is_exact()) {
    return {Basis::policy, "docs/image-bounds.md, \"Normalized coordinates\""};
  }
  const Bound conversion = conversion_bound(format);
  if (conversion.basis != Basis::spec || sampler.address == Address::none) {
    return conversion;
  }
  return {Basis::spec,
          "OpenCL C, \"Addressing and Filter Modes\", \"Samplers\" and \"Conversion Rules\""};
}

}  // namespace clvet::oracle
