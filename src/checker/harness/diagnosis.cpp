#include "harness/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::size_t widest_picture = 32;
constexpr std::size_t tallest_picture = 16;
constexpr std::size_t largest_map = 48;

using Numbers = std::vector<double>;

// Whether, for some alternative, `holds` is true of every component that is wrong.
template <class Test>
bool wrong_parts_are(std::span<const double> got, const Alternatives& alternatives, Test holds) {
  return std::any_of(alternatives.begin(), alternatives.end(), [&](const auto& allowed) {
    for (std::size_t i = 0; i < got.size(); ++i) {
      if (!allowed[i].contains(got[i]) && !holds(i, got[i], allowed[i])) {
        return false;
      }
    }
    return true;
  });
}

double distance(double got, const Allowed& allowed) {
  const auto [low, high] = allowed.hull();
  return std::min(std::abs(got - low), std::abs(got - high));
}

struct NumberPattern {
  const char* name;
  bool (*holds)(std::size_t component, double got, const Allowed& allowed);
};

constexpr std::array<NumberPattern, 6> number_patterns = {{
    {"NaN for a number", [](std::size_t, double got, const Allowed&) { return std::isnan(got); }},
    {"infinity for a number",
     [](std::size_t, double got, const Allowed&) { return std::isinf(got); }},
    {"zero for a number", [](std::size_t, double got, const Allowed&) { return got == 0; }},
    {"the wrong sign",
     [](std::size_t, double got, const Allowed& allowed) { return allowed.contains(-got); }},
    {"values that are off by one",
     [](std::size_t, double got, const Allowed& allowed) {
       return std::trunc(got) == got && std::abs(got) > 1 && distance(got, allowed) <= 1;
     }},
    {"errors of under 0.1%",
     [](std::size_t, double got, const Allowed& allowed) {
       return distance(got, allowed) < 1e-3 * std::abs(got);
     }},
}};

// Transparent or opaque, in floats, bytes or shorts.
bool is_plain_alpha(double value) {
  return contains(std::array{0.0, 1.0, 255.0, 65535.0}, value);
}

void explain_alpha(Strings& found, std::span<const double> got, const Alternatives& alternatives) {
  constexpr std::size_t alpha = 3;
  Interval wanted = {};
  const auto is_alpha = [&](std::size_t component, double, const Allowed& allowed) {
    wanted = allowed.hull();
    return component == alpha;
  };
  if (got.size() <= alpha || !wrong_parts_are(got, alternatives, is_alpha)) {
    return;
  }
  if (is_plain_alpha(got[alpha]) && wanted.low == wanted.high && is_plain_alpha(wanted.low)) {
    found.push_back(fmt::format("alpha {} for {}", got[alpha], wanted.low));
  }
}

// What came back where that is permitted, so that only real differences show.
Numbers expected_of(const MapPixel& map_pixel) {
  Numbers numbers = map_pixel.got;
  for (std::size_t i = 0; i < numbers.size() && !map_pixel.right; ++i) {
    if (!map_pixel.allowed[i].contains(numbers[i])) {
      const auto [low, high] = map_pixel.allowed[i].hull();
      numbers[i] = low / 2 + high / 2;
    }
  }
  return numbers;
}

// Shows numbers of any units, by the range of those that were expected. Alpha has its own.
class Palette {
 public:
  void include(const Numbers& pixel) {
    for (std::size_t i = 0; i < pixel.size(); ++i) {
      if (Interval& range = ranges_.at(i / 3); std::isfinite(pixel[i])) {
        range = {std::min(range.low, pixel[i]), std::max(range.high, pixel[i])};
      }
    }
  }

  // One component is gray.
  std::string rgba(const Numbers& pixel) const {
    std::string text;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const std::size_t i = pixel.size() == 1 && channel < 3 ? 0 : channel;
      const long absent = channel == 3 ? 255 : 0;
      text += fmt::format("{:02x}", i < pixel.size() ? level(pixel[i], ranges_.at(i / 3)) : absent);
    }
    return text;
  }

 private:
  static long level(double value, Interval range) {
    const double share = (value - range.low) / (range.high - range.low);
    return std::isnan(share) ? 255 : std::lround(255 * std::clamp(share, 0.0, 1.0));
  }

  std::array<Interval, 2> ranges_ = {{{0, 1}, {0, 1}}};
};

std::size_t window_start(std::size_t focus, std::size_t window, std::size_t extent) {
  return std::min(focus - std::min(focus, window / 2), extent - window);
}

}  // namespace

bool is_among(std::span<const double> got, const Alternatives& alternatives) {
  return wrong_parts_are(got, alternatives,
                         [](std::size_t, double, const Allowed&) { return false; });
}

void explain_number(Strings& found, std::span<const double> got, const Alternatives& alternatives) {
  for (const auto& [name, holds] : number_patterns) {
    if (wrong_parts_are(got, alternatives, holds)) {
      found.emplace_back(name);
    }
  }
}

void explain_pixel(Strings& found, std::span<const double> got, const Alternatives& alternatives) {
  explain_alpha(found, got, alternatives);
  for (std::size_t i = 0; i < got.size(); ++i) {
    for (std::size_t j = i + 1; j < got.size(); ++j) {
      Numbers swapped(got.begin(), got.end());
      std::swap(swapped[i], swapped[j]);
      if (is_among(swapped, alternatives)) {
        found.push_back(fmt::format("channels {} and {} swapped", i, j));
      }
    }
  }
  explain_number(found, got, alternatives);
}

void explain_offset(Strings& found, std::size_t axes, std::size_t rank,
                    const std::function<bool(std::size_t axis, int step)>& fits) {
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (fits(axis, -1) || fits(axis, 1)) {
      found.push_back(axis < axes ? fmt::format("an offset of one texel in {}", "xyz"[axis])
                                  : "the wrong layer");
    }
  }
}

ErrorMap map_pixels(std::string_view noun, std::size_t width, std::size_t count, std::size_t focus,
                    const std::function<MapPixel(std::size_t)>& map_pixel) {
  const std::size_t height = (count + width - 1) / width;
  ErrorMap error_map = {.width = std::min(width, widest_picture)};
  const std::size_t rows = std::min(height, tallest_picture);
  const std::size_t left = window_start(focus % width, error_map.width, width);
  const std::size_t top = window_start(focus / width, rows, height);
  error_map.caption = fmt::format("{}, in rows of {}", counted(count, noun), width);
  if (error_map.width < width || rows < height) {
    error_map.caption += fmt::format(": the {}x{} from ({}, {})", error_map.width, rows, left, top);
  }

  std::vector<std::pair<Numbers, Numbers>> pixels;
  Palette palette;
  for (std::size_t cell = 0; cell < error_map.width * rows; ++cell) {
    const std::size_t index =
        (top + cell / error_map.width) * width + left + cell % error_map.width;
    if (index >= count) {
      error_map.cells += ErrorMap::unjudged;
      pixels.emplace_back(Numbers(4), Numbers(4));
      continue;
    }
    const MapPixel one = map_pixel(index);
    error_map.cells += one.right ? ErrorMap::right : ErrorMap::wrong;
    palette.include(pixels.emplace_back(expected_of(one), one.got).first);
  }
  for (const auto& [expected, got] : pixels) {
    error_map.expected += palette.rgba(expected);
    error_map.got += palette.rgba(got);
  }
  return error_map;
}

WrongMap::WrongMap(const std::string& name, std::size_t rows, std::size_t columns) {
  const auto cells = [&](std::size_t extent) {
    return (extent + (std::size_t{1} << shift_) - 1) >> shift_;
  };
  while (cells(std::max(rows, columns)) > largest_map) {
    ++shift_;
  }
  error_map_.caption = fmt::format("{}, {}x{}", name, rows, columns);
  if (shift_ > 0) {
    error_map_.caption += fmt::format(", in blocks of {0}x{0}", std::size_t{1} << shift_);
  }
  error_map_.width = cells(columns);
  error_map_.cells.assign(error_map_.width * cells(rows), ErrorMap::unjudged);
}

}  // namespace clvet
