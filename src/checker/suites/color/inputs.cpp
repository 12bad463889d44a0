#include "suites/color/inputs.hpp"

#include <bit>
#include <cmath>

namespace clvet::color_suite {
namespace {

// A benchmark's random rows repeat after this many. That is too many for a cache or a branch
// predictor to learn, and no multiple of a tile's height.
constexpr std::size_t random_period = 62;

constexpr std::array weighted_sums = {Model::gray, Model::xyz, Model::ycrcb, Model::yuv,
                                      Model::video};

std::array<Interval, 4> ranges_of(const Picture& picture) {
  const Interval whole = {0, peak_value(picture.depth)};
  switch (picture.depth == Depth::f32 ? picture.format.model : Model::rgb) {
    case Model::hsv:
    case Model::hls:
      return {{{0, 360}, whole, whole}};
    case Model::lab:
      return {{{0, 100}, {-127, 127}, {-127, 127}}};
    case Model::luv:
      return {{{0, 100}, {-134, 220}, {-140, 122}}};
    default:
      return {whole, whole, whole, whole};
  }
}

// Makes the colours of one picture.
class PictureGenerator {
 public:
  PictureGenerator(const ColorProblem& problem, const Picture& source, std::byte* first,
                   Random& random, const Photo* photo)
      : problem_(problem),
        conversion_(*problem.conversion),
        source_(source),
        first_(first),
        random_(random),
        photo_(photo),
        ranges_(ranges_of(source)),
        is_float_(source.depth == Depth::f32),
        sums_(contains(weighted_sums, conversion_.source.model) ||
              contains(weighted_sums, conversion_.target.model)),
        from_rgba_{.source = format_named("rgba"), .target = source.format} {}

  void paint(std::size_t x, std::size_t y) {
    source_.set(first_, x, y, color(x, y));
    // Where a picture cannot come near a tie, as when it is only copied, the search gives up.
    for (int tries = 0; problem_.pixels == Pixels::near_ties && tries < 1000 && !near_tie(x, y);
         ++tries) {
      source_.set(first_, x, y, any_color());
    }
  }

 private:
  Color color(std::size_t x, std::size_t y) {
    switch (problem_.pixels) {
      case Pixels::extremes:
        return extreme(source_.format.model == Model::bayer ? random_.bits()
                                                            : y * source_.width + x);
      case Pixels::ill_conditioned:
        return ill_conditioned();
      case Pixels::any_float:
        return any_float();
      case Pixels::every_color:
        return numbered(x, problem_.first_row + y);
      case Pixels::given:
        return problem_.given->at(y * source_.width + x);
      case Pixels::photo:
        return from_photo(x, y);
      default:
        return any_color();
    }
  }

  Color any_color() {
    Color color = {};
    for (std::size_t i = 0; i < source_.components(); ++i) {
      // Integers get half a code more at either end, so that all are equally likely.
      const double margin = is_float_ ? 0 : 0.5;
      color[i] = random_.uniform(ranges_[i].low - margin, ranges_[i].high + margin);
    }
    return color;
  }

  Color extreme(std::size_t index) const {
    // Sixths are where hue changes its sector.
    const double step = is_float_ ? 0x1p-23 : 1 / peak_value(source_.depth);
    const std::array<double, 8> shares = {0,   step,    1.0 / 6,  0.5 - step / 2,
                                          0.5, 2.0 / 3, 1 - step, 1};
    const std::array digits = {index, index / 8, index / 64, index + index / 8 + index / 64};
    Color color;
    for (std::size_t i = 0; i < color.size(); ++i) {
      color[i] = ranges_[i].low + shares[digits[i] % 8] * (ranges_[i].high - ranges_[i].low);
    }
    return color;
  }

  Color ill_conditioned() {
    Color color = any_color();
    const double small = std::ldexp(1.0, -static_cast<int>(random_.between(1, is_float_ ? 24 : 7)));
    const double peak = peak_value(source_.depth);
    const std::int64_t kind = random_.between(0, 2);
    if (is_float_ && sums_) {
      for (double& component : color) {
        const auto exponent = static_cast<int>(random_.between(-60, 100));
        component = std::ldexp(kind == 0 ? -component : component, exponent);
      }
    } else if (source_.format.model != Model::rgb) {
      // Start from RGB, since most triples of Lab or Luv are no real colour.
      for (double& component : color) {
        component = random_.uniform(0, kind == 0 ? 255 * small : 255);
      }
      color = encoded(color, 0, 0);
    } else {
      const double base = kind == 0 ? 0 : (kind == 1 ? peak : random_.uniform(0, peak));
      for (double& component : color) {
        component = base + (component - base) * small;
      }
    }
    return color;
  }

  Color any_float() {
    const std::array special = {std::nan(""), HUGE_VAL, -HUGE_VAL, 1e12, -1e12, 3e38, 1e-40, -1.0};
    Color color = any_color();
    for (double& component : color) {
      const std::int64_t kind = random_.between(0, 3);
      if (kind < 2) {
        component = kind == 0 ? random_.pick(special) : std::bit_cast<float>(random_.bits());
      }
    }
    return color;
  }

  // Gives every triple once, even where 2x2 pixels share the last two components.
  static Color numbered(std::size_t x, std::size_t y) {
    const std::size_t first = x % 2 + y % 2 * 2 + x / 512 * 4 + y / 512 * 32;
    const std::size_t second = x / 2 % 256;
    const std::size_t third = y / 2 % 256;
    return {static_cast<double>(first), static_cast<double>(second), static_cast<double>(third),
            static_cast<double>((first + second + third) % 256)};
  }

  Color from_photo(std::size_t x, std::size_t y) const {
    const Picture photo = {from_rgba_.source, Depth::u8, 4, photo_->width, photo_->height};
    return encoded(photo.get(photo_->rgba.data(), x % photo.width, y % photo.height), x, y);
  }

  // Converts an 8-bit RGBA colour to the source's format and depth.
  Color encoded(Color rgba, std::size_t x, std::size_t y) const {
    for (double& component : rgba) {
      component = component * peak_value(source_.depth) / 255;
    }
    if (source_.format.model == Model::bayer) {
      return {rgba.at(std::string_view("rgb").find(source_.format.order[y % 2 * 2 + x % 2]))};
    }
    const Picture pixel = {from_rgba_.source, source_.depth, 4, 1, 1};
    std::array<std::byte, 4 * sizeof(float)> bytes{};
    pixel.set(bytes.data(), 0, 0, rgba);
    const auto [values, period] = permitted(from_rgba_, Accuracy::ideal, pixel, bytes.data(), 0, 0);
    return {values[0].low + (values[0].low < 0 ? period : 0), values[1].low, values[2].low,
            values[3].low};
  }

  bool near_tie(std::size_t x, std::size_t y) const {
    if (!sums_ || conversion_.source.model == Model::bayer) {
      return true;
    }
    const Permitted ideal = permitted(conversion_, Accuracy::ideal, source_, first_, x, y);
    // The components take turns, so that each of them is tried.
    const double value =
        ideal.components[conversion_.target.model == Model::gray ? 0 : x / 2 % 3].low;
    return std::abs(value - std::floor(value) - 0.5) < 0.0015;
  }

  const ColorProblem& problem_;
  const Conversion& conversion_;
  const Picture& source_;
  std::byte* first_;
  Random& random_;
  const Photo* photo_;
  std::array<Interval, 4> ranges_;
  bool is_float_;
  bool sums_;
  Conversion from_rgba_;
};

// Calls visit(offset, offset of the same bytes `period` rows above, size) for row y of each plane.
template <class Visit>
void for_each_plane(const Picture& picture, std::size_t y, std::size_t period, Visit visit) {
  visit(y * picture.step(), (y - period) * picture.step(), picture.row_bytes());
  for (std::size_t component = 1; component < 3 && picture.format.is_420(); ++component) {
    visit(picture.locate(0, y, component), picture.locate(0, y - period, component),
          picture.format.layout == Layout::planar ? picture.width / 2 : picture.width - 1);
  }
}

}  // namespace

std::size_t period_of(const Photo* photo) {
  // It is even, to keep chroma and mosaics in phase.
  return photo != nullptr ? photo->height * (1 + photo->height % 2) : random_period;
}

std::size_t fill_source(const ColorProblem& problem, const Picture& source, std::byte* first,
                        Random& random, const Photo* photo) {
  const std::size_t period =
      problem.repeats ? std::min(period_of(photo), source.height) : source.height;
  PictureGenerator generator(problem, source, first, random, photo);
  for (std::size_t y = 0; y < period; ++y) {
    for (std::size_t x = 0; x < source.width; ++x) {
      generator.paint(x, y);
    }
  }
  for (std::size_t y = period; y < source.height; ++y) {
    for_each_plane(source, y, period, [&](std::size_t here, std::size_t above, std::size_t size) {
      std::memcpy(first + here, first + above, size);
    });
  }
  return period;
}

bool repeats_row(const Picture& picture, const std::byte* first, std::size_t y,
                 std::size_t period) {
  bool same = true;
  for_each_plane(picture, y, period, [&](std::size_t here, std::size_t above, std::size_t size) {
    same = same && std::memcmp(first + here, first + above, size) == 0;
  });
  return same;
}

}  // namespace clvet::color_suite
