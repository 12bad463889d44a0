// Demosaicing.
#include "oracle/color/formulas.hpp"

namespace clvet::color_oracle {
namespace {

constexpr std::size_t green_index = 1;

// A step in the mosaic, or a place relative to the pixel that is being demosaiced.
struct Step {
  int x;
  int y;

  Step operator+(Step other) const { return {x + other.x, y + other.y}; }
  Step operator-(Step other) const { return {x - other.x, y - other.y}; }
};

// The samples around one pixel. Beyond its edges the mosaic is mirrored about the last sample.
struct Neighbourhood {
  const Picture& picture;
  const std::byte* first;
  std::size_t x;
  std::size_t y;

  double at(Step place) const {
    return picture.get(first, mirrored(x, place.x, picture.width),
                       mirrored(y, place.y, picture.height), 0);
  }
  std::size_t color_at(Step place) const {
    return std::string_view("rgb").find(
        picture.format.order[(y + place.y) % 2 * 2 + (x + place.x) % 2]);
  }
  double difference(Step a, Step b) const { return std::abs(at(a) - at(b)); }

  static std::size_t mirrored(std::size_t centre, int step, std::size_t size) {
    const auto last = static_cast<std::ptrdiff_t>(size - 1);
    return last - std::abs(last - std::abs(static_cast<std::ptrdiff_t>(centre) + step));
  }
};

// The mean of each colour over some places. A colour that none of them has is NaN.
Weights means_of(const Neighbourhood& around, std::initializer_list<Step> places) {
  Weights sums = {};
  Weights counts = {};
  for (const Step place : places) {
    sums.at(around.color_at(place)) += around.at(place);
    counts.at(around.color_at(place)) += 1;
  }
  return {sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2]};
}

// Each colour is the mean of the nearest samples that have it.
Weights bilinear(const Neighbourhood& around) {
  Weights rgb = means_of(
      around, {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}});
  if (around.picture.format.variant == Variant::edge_aware) {
    // Green follows the direction in which it changes less.
    const bool vertical = around.difference({-1, 0}, {1, 0}) > around.difference({0, -1}, {0, 1});
    rgb[green_index] = (vertical ? around.at({0, -1}) + around.at({0, 1})
                                 : around.at({-1, 0}) + around.at({1, 0})) /
                       2;
  }
  rgb.at(around.color_at({0, 0})) = around.at({0, 0});
  return rgb;
}

struct Direction {
  double gradient = 0;
  Weights means = {};
};

Direction direction_of(const Neighbourhood& around, Step d) {
  const Step here = {0, 0};
  const bool on_green = around.color_at(here) == green_index;
  const auto across = [&](Step place) { return around.difference(place - d, place + d); };
  Direction result = {2 * (across(here) + across(d))};
  if (d.x == 0 || d.y == 0) {
    const Step side = {d.y, d.x};
    result.gradient += across(side) + across(here - side) + across(d + side) + across(d - side);
    const Step beside = on_green ? d + d : d;
    result.means = means_of(around, {here, d, d + d, beside + side, beside - side});
    return result;
  }
  const Step column = {d.x, 0};
  const Step row = {0, d.y};
  if (on_green) {
    result.gradient += 2 * (across(column) + across(row));
    result.means = means_of(around, {d, column, row, d + column, d + row});
    return result;
  }
  for (const Step green_place : {column, row, here - column, here - row}) {
    result.gradient += around.difference(green_place, green_place + d);
  }
  result.means = means_of(around, {here, d, d + d, column, row, d + column, d + row});
  // OpenCV halves the sum of these four greens as an integer.
  result.means[green_index] = std::floor(2 * result.means[green_index]) / 2;
  return result;
}

// A variable number of gradients (Chang, Cheung and Pang, 1999), with OpenCV's gradients and
// threshold. The smoothest directions give the differences between the colours.
Weights by_gradients(const Neighbourhood& around) {
  constexpr std::array<Step, 8> steps = {
      {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  std::array<Direction, 8> directions;
  std::ranges::transform(steps, directions.begin(),
                         [&](Step step) { return direction_of(around, step); });
  const auto [least, most] = std::ranges::minmax(directions, {}, &Direction::gradient);
  const double threshold = least.gradient + std::max(std::floor(most.gradient / 2), 1.0);
  const std::size_t own = around.color_at({0, 0});
  Weights differences = {};
  double count = 0;
  for (const Direction& direction : directions) {
    if (direction.gradient < threshold) {
      for (std::size_t color = 0; color < differences.size(); ++color) {
        differences[color] += direction.means[color] - direction.means[own];
      }
      count += 1;
    }
  }
  const double sample = around.at({0, 0});
  return {sample + differences[0] / count, sample + differences[1] / count,
          sample + differences[2] / count};
}

}  // namespace

Color demosaiced(const Picture& source, const std::byte* first, std::size_t x, std::size_t y) {
  // OpenCV uses no gradients on a small mosaic. Without them, the border repeats its neighbours.
  const Weights rgb =
      source.format.variant == Variant::gradients && std::min(source.width, source.height) >= 8
          ? by_gradients({source, first, x, y})
          : bilinear({source, first, std::clamp<std::size_t>(x, 1, source.width - 2),
                      std::clamp<std::size_t>(y, 1, source.height - 2)});
  return {rgb[0], rgb[1], rgb[2], peak_value(source.depth)};
}

}  // namespace clvet::color_oracle
