#include "suites/image/values.hpp"

#include <limits>
#include <numeric>

#include "numeric/floats.hpp"

namespace clvet::image_suite {
namespace {

using oracle::Address;
using oracle::Coord;
using oracle::Coordinate;
using oracle::Encoding;
using oracle::Field;
using oracle::Sampler;
using Numbers = std::vector<double>;

constexpr double largest_float = std::numeric_limits<float>::max();
constexpr double largest_half = 65504;
// Coprime to every list's length, so that the channels of a pixel get unrelated values.
constexpr std::size_t channel_stride = 104'729;

std::uint32_t ordinary_bits(const Format& format, const Field& field, std::uint32_t noise) {
  // Floats keep their sign, three bits of exponent and their mantissa: sizes from 1/16 to 16.
  if (format.type->encoding == Encoding::single) {
    return (noise & 0x83FF'FFFFU) + (123U << 23);
  }
  if (format.type->encoding == Encoding::half) {
    return (noise & 0x9FFFU) + (11U << 10);
  }
  const std::uint32_t bits = noise & field.mask();
  const bool second_minus_one =
      format.type->encoding == Encoding::snorm && bits == field.mask() / 2 + 1;
  return second_minus_one ? bits + 1 : bits;
}

std::vector<std::uint32_t> codes_of(const Field& field, bool exhaustive, Random& random) {
  std::vector<std::uint32_t> codes;
  if (field.width <= (exhaustive ? 16 : 8)) {
    codes.resize(field.mask() + 1);
    std::iota(codes.begin(), codes.end(), 0U);
    return codes;
  }
  // Runs of ones, and their neighbours, are the ends of the range, the zeros, the least and largest
  // denormals, the infinities and the NaNs of every type.
  for (unsigned low = 0; low < field.width; ++low) {
    for (const unsigned high : {low + 1, field.width - 1, field.width}) {
      const auto run = static_cast<std::uint32_t>((1ULL << high) - (1ULL << low));
      codes.insert(codes.end(), {run, (run - 1) & field.mask()});
    }
  }
  while (codes.size() < 256) {
    codes.push_back(random.bits() & field.mask());
  }
  return codes;
}

void add_neighbours(Numbers& values, double value) {
  const auto nearest = static_cast<float>(value);
  values.insert(values.end(),
                {std::nextafter(nearest, -HUGE_VALF), nearest, std::nextafter(nearest, HUGE_VALF)});
}

// Each code's own colour, the tie above it, and the points on either side of that tie from which
// only one code is near enough.
void add_normalized(Numbers& values, const Format& format, const Field& field, double code) {
  if (code < -oracle::largest_code(format, field)) {
    return;
  }
  values.push_back(oracle::color_of(format, field, code));
  if (code < oracle::largest_code(format, field)) {
    add_neighbours(values, oracle::color_of(format, field, code + 0.5));
    values.insert(values.end(), {oracle::color_of(format, field, code + 0.39),
                                 oracle::color_of(format, field, code + 0.61)});
  }
}

Numbers ordinary_values(const Format& format, const Field& field, bool exhaustive, Random& random) {
  Numbers values = {0.0};
  if (!format.type->is_integer()) {
    values.insert(values.end(), {-0.0, 0x1p-149, 0x1p-126, 0x1p-30});
  }
  for (const std::uint32_t bits : codes_of(field, exhaustive, random)) {
    const double number = oracle::stored_number(format, field, bits);
    if (format.type->is_normalized()) {
      add_normalized(values, format, field, number);
    } else if (std::isfinite(number)) {
      values.push_back(number);
    }
    if (format.type->encoding == Encoding::half && std::abs(number) < largest_half) {
      add_neighbours(values, (number + oracle::stored_number(format, field, bits + 1)) / 2);
    }
  }
  return values;
}

Numbers saturating_values(const Format& format, const Field& field) {
  const double largest = oracle::largest_code(format, field);
  Numbers sizes = {1 + 0x1p-23, 1 + 1 / largest, 1.5,          2, 256, largest_half,
                   0x1p31,      0x1p32,          largest_float};
  if (format.type->encoding == Encoding::half) {
    sizes = {65505, 65519, 65520, 65536, 1e9, largest_float};
  } else if (format.type->is_integer()) {
    sizes = {largest + 1, largest + 2, 2 * largest + 2, 0x1p16 + 5, 0x1p24, 0x1p31 - 1};
  }
  Numbers values = sizes;
  if (format.type->encoding == Encoding::uint) {
    values.insert(values.end(), {0x1p31, 0x1p32 - 1});
    return values;
  }
  for (const double size : sizes) {
    values.push_back(-size);
  }
  if (format.type->encoding == Encoding::unorm) {
    values.insert(values.end(), {-0x1p-20, -0.25});
  }
  return values;
}

Numbers values_of(const Format& format, const Field& field, std::string_view value_class,
                  bool exhaustive, Random& random) {
  if (value_class == "ordinary") {
    return ordinary_values(format, field, exhaustive, random);
  }
  if (value_class == "saturating") {
    return saturating_values(format, field);
  }
  return value_class == "inf" ? Numbers{HUGE_VAL, -HUGE_VAL} : Numbers{NAN};
}

// Rounds a value to the type that the built-in takes.
double representable(const Format& format, double value, bool half_builtin) {
  if (format.type->is_integer()) {
    return value;
  }
  if (!half_builtin) {
    return static_cast<float>(value);
  }
  // A device need not keep denormal halves on their way to the built-in.
  const double half = from_half(to_half(value, Rounding::toward_zero));
  return binary16.is_denormal(half) ? 0 : half;
}

// Converts a position in texels to the coordinate that a kernel is given.
double to_coordinate(double position, double size, const Sampler& sampler) {
  if (sampler.coord == Coord::integer) {
    return std::floor(position);
  }
  return static_cast<float>(sampler.coord == Coord::normalized ? position / size : position);
}

Numbers edge_coordinates(double size, const Sampler& sampler, Random& random) {
  const double inner = std::floor(random.uniform(0, size));
  Numbers values;
  for (const double edge : {0.0, 1.0, inner, size - 1, size, -1.0, size + 1, -size, 2 * size}) {
    // Nearest changes texel at an edge, and linear changes taps at a centre.
    for (const double turn : {edge, edge + 0.5}) {
      const auto value = static_cast<float>(to_coordinate(turn, size, sampler));
      values.push_back(value);
      // The floats next to zero are denormal, and a device may flush them.
      if (sampler.coord != Coord::integer && value != 0) {
        values.insert(values.end(),
                      {std::nextafter(value, -HUGE_VALF), std::nextafter(value, HUGE_VALF)});
      }
    }
    values.insert(values.end(), {to_coordinate(edge + 0.15, size, sampler),
                                 to_coordinate(edge - 0.15, size, sampler)});
  }
  for (const double far : {3 * size + 0.3, 100 * size + 0.7, 65536.25, 1e6, 0x1p30}) {
    values.insert(values.end(),
                  {to_coordinate(far, size, sampler), to_coordinate(-far, size, sampler)});
  }
  if (sampler.coord != Coord::integer) {
    values.insert(values.end(), {0x1p-30, -0x1p-30, -0x1p-38, -0.0});
  }
  std::ranges::stable_sort(values);
  const auto is_same = [](double a, double b) {
    return a == b && std::signbit(a) == std::signbit(b);
  };
  values.erase(std::unique(values.begin(), values.end(), is_same), values.end());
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

Image random_image(const Kind& kind, const Triple& size, Random& random) {
  Image image(*kind.dim, kind.format, size);
  const Format& format = image.format;
  random.fill(image.bytes);
  if (format.type->is_integer() || format.type->encoding == Encoding::unorm) {
    return image;
  }
  for (std::size_t offset = 0; offset < image.bytes.size(); offset += format.pixel_size) {
    std::byte* pixel = &image.bytes[offset];
    for (const Field& field : format.fields) {
      format.set(pixel, field, ordinary_bits(format, field, format.get(pixel, field)));
    }
  }
  return image;
}

Triple size_for(const Dim& dim, std::size_t pixels) {
  constexpr std::array<Triple, 3> largest = {{{2048, 1, 1}, {128, 128, 1}, {32, 32, 16}}};
  Triple size = largest.at(dim.rank() - 1);
  for (std::size_t& extent : size) {
    extent = std::min(extent, pixels);
    pixels = cl::divide_up(pixels, extent);
  }
  return size;
}

std::vector<Image> code_images(const Kind& kind, bool exhaustive, Random& random) {
  const Format& format = kind.format;
  std::vector<std::vector<std::uint32_t>> codes;
  std::size_t count = 0;
  for (const Field& field : format.fields) {
    count = std::max(count, codes.emplace_back(codes_of(field, exhaustive, random)).size());
  }
  std::vector<Image> images;
  for (std::size_t next = 0; next < count;) {
    Image& image = images.emplace_back(*kind.dim, format, size_for(*kind.dim, count - next));
    for (std::size_t offset = 0; offset < image.bytes.size(); offset += format.pixel_size, ++next) {
      for (std::size_t i = 0; i < codes.size(); ++i) {
        format.set(&image.bytes[offset], format.fields[i],
                   codes[i][(next + i * channel_stride) % codes[i].size()]);
      }
    }
  }
  return images;
}

Strings value_classes(const Format& format, bool half_builtin) {
  const Encoding encoding = format.type->encoding;
  const bool holds_any_value =
      format.fields.front().width == 32 || (encoding == Encoding::half && half_builtin);
  Strings classes = {"ordinary"};
  if (!holds_any_value) {
    classes.emplace_back("saturating");
  }
  if (!format.type->is_integer()) {
    classes.insert(classes.end(), {"inf", "nan"});
  }
  return classes;
}

std::vector<oracle::Color> directed_colors(const Format& format, std::string_view value_class,
                                           bool half_builtin, bool exhaustive, Random& random) {
  std::vector<Numbers> lists;
  std::size_t count = 0;
  for (const Field& field : format.fields) {
    lists.push_back(values_of(format, field, value_class, exhaustive, random));
    count = std::max(count, lists.back().size());
  }
  // The components that the format lacks hold something that would show if it were stored.
  std::vector colors(count, format.type->is_integer() ? oracle::Color{11, 22, 33, 44}
                                                      : oracle::Color{0.25, 0.5, 0.75, 0.125});
  for (std::size_t index = 0; index < count; ++index) {
    oracle::Color& color = colors[index];
    for (std::size_t i = 0; i < lists.size(); ++i) {
      color[format.fields[i].channel] = representable(
          format, lists[i][(index + i * channel_stride) % lists[i].size()], half_builtin);
    }
    oracle::replicate_red(format, color);
  }
  return colors;
}

std::vector<Coordinate> probing_coordinates(const Image& image, const Sampler& sampler,
                                            Layers layers, std::size_t extra, Random& random) {
  const std::size_t axes = image.dim->axes;
  const auto size = [&](std::size_t axis) { return static_cast<double>(image.size[axis]); };
  // Up to `reach` image sizes outside.
  const auto draw = [&](double reach) {
    Coordinate at = {};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      at[axis] = to_coordinate(size(axis) * random.uniform(-reach, 1 + reach), size(axis), sampler);
    }
    if (image.dim->is_array) {
      at[axes] = draw_layer(size(axes), sampler, layers, random);
    }
    return at;
  };

  std::vector<Coordinate> all;
  std::vector<Numbers> directed;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    for (const double value :
         directed.emplace_back(edge_coordinates(size(axis), sampler, random))) {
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

std::vector<Coordinate> every_pixel(const Image& image) {
  std::vector<Coordinate> all(oracle::volume(image.size));
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::ranges::copy(oracle::position_at(i, image.size), all[i].begin());
  }
  return all;
}

}  // namespace clvet::image_suite
