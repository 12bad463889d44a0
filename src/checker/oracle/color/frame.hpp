// Where each sample of a video frame lies.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "oracle/color/picture.hpp"

namespace clvet::color_oracle {

// Counts samples, not bytes.
struct ComponentPlace {
  std::size_t plane = 0;
  std::size_t first = 0;   // within a row
  std::size_t stride = 1;  // from one to the next
};

struct FrameFormat {
  std::string_view name;
  // Y, U and V, or R, G, B and perhaps A.
  std::array<ComponentPlace, 4> places;
  std::size_t components = 3;
  int bits = 0;                                 // 0 for RGB, which comes at every depth
  std::array<std::size_t, 2> sharing = {1, 1};  // the columns and rows with one chroma sample
  int shift = 0;                                // the unused low bits of a word

  bool is_rgb() const { return bits == 0; }
  std::size_t planes() const;
};

std::span<const FrameFormat> yuv_formats();
// Each layout comes twice: with red first, and then with blue first.
std::span<const FrameFormat> rgb_formats();

// The first sample of each plane.
using PlaneAddresses = std::array<const std::byte*, 3>;

// The arrangement of a frame's samples. It holds no memory.
struct FramePicture {
  FrameFormat format;
  Depth depth;  // for YUV, that of its words
  std::size_t width;
  std::size_t height;
  std::array<std::size_t, 3> gaps = {};  // bytes after each row of each plane

  // Along an axis, how many pixels share a sample of the component, and how many samples there are.
  std::size_t sharing(std::size_t component, std::size_t axis) const {
    return component == 0 ? 1 : format.sharing[axis];
  }
  std::size_t samples(std::size_t component, std::size_t axis) const;
  // Whether this pixel stores the component. Shared chroma belongs to the first pixel that uses it.
  bool owns(std::size_t x, std::size_t y, std::size_t component) const {
    return x % sharing(component, 0) == 0 && y % sharing(component, 1) == 0;
  }
  // The largest code, or white.
  double peak() const;

  std::size_t rows(std::size_t plane) const;
  std::size_t row_bytes(std::size_t plane) const;
  std::size_t pitch(std::size_t plane) const { return row_bytes(plane) + gaps[plane]; }

  // These take the pixel's coordinates, for chroma too. The offset is from its plane's first
  // sample.
  std::size_t locate(std::size_t x, std::size_t y, std::size_t component) const;
  // A 10-bit code whose unused bits are set is a fraction, or more than 1023.
  double get(const PlaneAddresses& planes, std::size_t x, std::size_t y,
             std::size_t component) const;
  // `plane` is the component's. An integer is rounded, and clamped to its range.
  void set(std::byte* plane, std::size_t x, std::size_t y, std::size_t component,
           double value) const;
};

}  // namespace clvet::color_oracle
