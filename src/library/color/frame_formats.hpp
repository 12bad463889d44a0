// The table of pixel formats.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "clvet/color_frames.hpp"

namespace clvet::color {

// A plane, seen as an image. Each of its pixels serves `columns` by `rows` pixels of the picture.
struct PlaneFormat {
  std::size_t channels;
  std::size_t columns = 1;
  std::size_t rows = 1;
};

struct FrameFormat {
  std::string_view name;
  std::string_view ffmpeg_name;  // empty if it is the same, or FFmpeg has none
  std::size_t planes;
  std::size_t bits = 0;  // 0 for RGB, where the frame gives the depth
  std::size_t shared_columns = 1;
  std::size_t shared_rows = 1;
  bool is_reversed = false;  // V comes before U, or blue before red
  bool has_alpha = false;
  bool is_luma_second = false;  // of packed 4:2:2
  std::size_t unused_low_bits = 0;

  bool is_rgb() const { return bits == 0; }
  PlaneFormat plane(std::size_t index) const;
  // A plane of a picture, with no place in memory yet. `depth` counts only for RGB.
  Image image_of(std::size_t index, Size picture, Depth depth) const;
};

// In the order of PixelFormat.
std::span<const FrameFormat> frame_formats();
// Throws an ArgumentError for `argument` if the number is no format.
const FrameFormat& frame_format(PixelFormat format, const std::string& argument);

}  // namespace clvet::color
