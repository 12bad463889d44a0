#include "suites/image/coordinates.hpp"

#include <algorithm>

namespace clvet::image_suite {
namespace {

using oracle::Address;
using oracle::Coord;
using oracle::Coordinate;
using oracle::Sampler;
using Numbers = std::vector<double>;

// A position in texels, as the kernel will be given it.
double encode(double position, double size, const Sampler& sampler) {
  if (sampler.coord == Coord::integer) {
    return std::floor(position);
  }
  return static_cast<float>(sampler.coord == Coord::normalized ? position / size : position);
}

Numbers directed_values(double size, const Sampler& sampler, Random& random) {
  const double inner = std::floor(random.uniform(0, size));
  Numbers values;
  for (const double edge : {0.0, 1.0, inner, size - 1, size, -1.0, size + 1, -size, 2 * size}) {
    // Nearest changes texel at an edge, and linear changes taps at a centre.
    for (const double turn : {edge, edge + 0.5}) {
      const auto value = static_cast<float>(encode(turn, size, sampler));
      values.push_back(value);
      // The floats next to zero are denormal, and a device may flush them.
      if (sampler.coord != Coord::integer && value != 0) {
        values.insert(values.end(),
                      {std::nextafter(value, -HUGE_VALF), std::nextafter(value, HUGE_VALF)});
      }
    }
    values.insert(values.end(),
                  {encode(edge + 0.15, size, sampler), encode(edge - 0.15, size, sampler)});
  }
  for (const double far : {3 * size + 0.3, 100 * size + 0.7, 65536.25, 1e6, 0x1p30}) {
    values.insert(values.end(), {encode(far, size, sampler), encode(-far, size, sampler)});
  }
  if (sampler.coord != Coord::integer) {
    values.insert(values.end(), {0x1p-30, -0x1p-30, -0x1p-38, -0.0});
  }
  std::stable_sort(values.begin(), values.end());
  values.erase(
      std::unique(values.begin(), values.end(),
                  [](double a, double b) { return a == b && std::signbit(a) == std::signbit(b); }),
      values.end());
  return values;
}

double draw_layer(double count, const Sampler& sampler, Layers layers, Random& random) {
  const double layer = std::floor(random.uniform(0, count));
  if (layers == Layers::tie) {
    return layer + 0.5;
  }
  if (layers == Layers::outside) {
    return random.pick(std::array{-1.0, -2.0, -1000.0, count, count + 1, count + 1000});
  }
  return sampler.coord == Coord::integer
             ? layer
             : static_cast<float>(layer +
                                  random.pick(std::array{0.0, 0.0, -0.49, -0.25, 0.25, 0.49}));
}

}  // namespace

std::vector<Coordinate> probing_coordinates(const oracle::Image& image, const Sampler& sampler,
                                            Layers layers, std::size_t extra, Random& random) {
  const std::size_t axes = image.dim->axes;
  const auto size = [&](std::size_t axis) { return static_cast<double>(image.size[axis]); };
  // Up to `reach` image sizes outside.
  const auto draw = [&](double reach) {
    Coordinate at = {};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      at[axis] = encode(size(axis) * random.uniform(-reach, 1 + reach), size(axis), sampler);
    }
    if (image.dim->is_array) {
      at[axes] = draw_layer(size(axes), sampler, layers, random);
    }
    return at;
  };

  std::vector<Coordinate> all;
  std::vector<Numbers> directed;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    for (const double value : directed.emplace_back(directed_values(size(axis), sampler, random))) {
      all.emplace_back(draw(0))[axis] = value;
    }
  }
  for (std::size_t i = 0; i < extra; ++i) {
    Coordinate& at = all.emplace_back(draw(sampler.address == Address::none || i % 2 == 0 ? 0 : 1));
    // Some are corners, where several axes are at an edge at once.
    for (std::size_t axis = 0; i % 4 == 3 && axis < axes; ++axis) {
      at[axis] = random.pick(directed[axis]);
    }
  }
  std::erase_if(all, [&](const Coordinate& at) { return !is_defined(image, sampler, at); });
  return all;
}

std::vector<Coordinate> every_pixel(const oracle::Image& image) {
  std::vector<Coordinate> all(oracle::volume(image.size));
  for (std::size_t i = 0; i < all.size(); ++i) {
    const oracle::Triple at = oracle::position_at(i, image.size);
    std::copy(at.begin(), at.end(), all[i].begin());
  }
  return all;
}

}  // namespace clvet::image_suite
