// Where each sample of a picture lies, in any format.
#pragma once

#include <array>
#include <cstddef>

#include "numeric/scalar.hpp"
#include "oracle/color/conversions.hpp"

namespace clvet::color_oracle {

// A pixel's components: R, G, B and A whatever their order in memory; Y, U and V for video; and
// otherwise the channels as they are stored.
using Color = std::array<double, 4>;

constexpr ScalarType sample_type(Depth depth) {
  return depth == Depth::u8 ? scalar::u8 : (depth == Depth::u16 ? scalar::u16 : scalar::f32);
}

constexpr std::size_t sample_bytes(Depth depth) {
  return sample_type(depth).size;
}

// The value of white, or of an opaque alpha.
constexpr double peak_value(Depth depth) {
  return depth == Depth::u8 ? 255 : (depth == Depth::u16 ? 65535 : 1);
}

// The arrangement of a picture's samples. It holds no memory.
struct Picture {
  Format format;
  Depth depth;
  std::size_t channels;
  std::size_t width;  // pixels; 4:2:0 needs more rows than `height`
  std::size_t height;
  std::size_t gap = 0;  // bytes after each row

  std::size_t rows() const { return format.is_420() ? height / 2 * 3 : height; }
  std::size_t row_bytes() const { return width * channels * sample_bytes(depth); }
  std::size_t step() const { return row_bytes() + gap; }
  std::size_t components() const { return format.model == Model::video ? 3 : channels; }

  // Whether this pixel stores the component. Shared chroma belongs to the first pixel that uses it.
  bool owns(std::size_t x, std::size_t y, std::size_t component) const;
  // The component's offset in bytes from the first sample.
  std::size_t locate(std::size_t x, std::size_t y, std::size_t component) const;

  double get(const std::byte* first, std::size_t x, std::size_t y, std::size_t component) const {
    return sample_type(depth).load(first + locate(x, y, component));
  }
  // Components that the picture lacks are zero.
  Color get(const std::byte* first, std::size_t x, std::size_t y) const;
  // Stores the components that the pixel owns. Integers are rounded and clamped to their range.
  void set(std::byte* first, std::size_t x, std::size_t y, const Color& color) const;
};

}  // namespace clvet::color_oracle
