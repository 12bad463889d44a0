#include "color/frame_formats.hpp"

#include <cstdint>

#include "cl/program.hpp"
#include "color/arguments.hpp"
#include "color/names.hpp"

namespace clvet::color {
namespace {

constexpr FrameFormat reversed(FrameFormat format) {
  format.is_reversed = true;
  return format;
}

// clang-format off
constexpr auto formats = std::to_array<FrameFormat>({
    // name, FFmpeg's name, planes, bits, shared columns, shared rows
    {"nv12", "", 2, 8, 2, 2},
    reversed({"nv21", "", 2, 8, 2, 2}),
    {"i420", "yuv420p", 3, 8, 2, 2},
    reversed({"yv12", "", 3, 8, 2, 2}),
    {"i422", "yuv422p", 3, 8, 2, 1},
    {"i444", "yuv444p", 3, 8, 1, 1},
    {"yuy2", "yuyv422", 1, 8, 2, 1},
    {.name = "uyvy", .ffmpeg_name = "uyvy422", .planes = 1, .bits = 8, .shared_columns = 2,
     .is_luma_second = true},
    reversed({"yvyu", "yvyu422", 1, 8, 2, 1}),
    {.name = "p010", .ffmpeg_name = "p010le", .planes = 2, .bits = 10, .shared_columns = 2,
     .shared_rows = 2, .unused_low_bits = 6},
    {"i420_10", "yuv420p10le", 3, 10, 2, 2},
    {"i422_10", "yuv422p10le", 3, 10, 2, 1},
    {"i444_10", "yuv444p10le", 3, 10, 1, 1},
    {"rgb", "rgb24", 1},
    reversed({"bgr", "bgr24", 1}),
    {.name = "rgba", .planes = 1, .has_alpha = true},
    reversed({.name = "bgra", .planes = 1, .has_alpha = true}),
    {"rgb_planar", "", 3},
    reversed({"bgr_planar", "", 3}),
});
// clang-format on

static_assert(formats.size() == static_cast<std::size_t>(PixelFormat::bgr_planar) + 1);

template <class AnyFrame, class Memory>
AnyFrame frame_in(const FrameLayout& layout, Memory memory, std::size_t offset) {
  AnyFrame frame = {layout.format, layout.width, layout.height, {}, layout.depth};
  for (std::size_t i = 0; i < layout.planes.size(); ++i) {
    // An offset that wraps would name bytes within the buffer.
    const std::size_t first = offset + std::min(layout.planes[i].offset, SIZE_MAX - offset);
    frame.planes.at(i) = {memory, first, layout.planes[i].row_bytes};
  }
  return frame;
}

}  // namespace

PlaneFormat FrameFormat::plane(std::size_t index) const {
  if (is_rgb()) {
    return {planes == 3 ? 1U : (has_alpha ? 4U : 3U)};
  }
  if (planes == 1) {
    return {4, 2, 1};
  }
  return index == 0 ? PlaneFormat{1}
                    : PlaneFormat{planes == 2 ? 2U : 1U, shared_columns, shared_rows};
}

Image FrameFormat::image_of(std::size_t index, Size picture, Depth depth) const {
  const PlaneFormat format = plane(index);
  return {.width = cl::divide_up(picture.width, format.columns),
          .height = cl::divide_up(picture.height, format.rows),
          .channels = format.channels,
          .depth = is_rgb() ? depth : (bits == 8 ? Depth::u8 : Depth::u16)};
}

std::span<const FrameFormat> frame_formats() {
  return formats;
}

const FrameFormat& frame_format(PixelFormat format, const std::string& argument) {
  if (static_cast<std::size_t>(format) >= formats.size()) {
    throw ArgumentError(argument, std::to_string(static_cast<int>(format)) + " is no pixel format");
  }
  return formats[static_cast<std::size_t>(format)];
}

std::string_view name_of(PixelFormat format) {
  return frame_format(format, "format").name;
}

std::optional<PixelFormat> find_format(std::string_view name) {
  for (std::size_t i = 0; i < formats.size() && !name.empty(); ++i) {
    if (is_name(name, formats[i].name) || is_name(name, formats[i].ffmpeg_name)) {
      return static_cast<PixelFormat>(i);
    }
  }
  return std::nullopt;
}

FrameLayout::FrameLayout(PixelFormat its_format, std::size_t its_width, std::size_t its_height,
                         Depth its_depth)
    : format(its_format), width(its_width), height(its_height), depth(its_depth) {
  const FrameFormat& row = frame_format(format, "format");
  require_any_depth(depth, "depth");
  require_sides({width, height}, "");
  for (std::size_t i = 0; i < row.planes; ++i) {
    const Image plane = row.image_of(i, {width, height}, depth);
    if (plane.height != 0 && row_bytes(plane) > (SIZE_MAX - bytes) / plane.height) {
      throw ArgumentError("height", "the frame exceeds the address space");
    }
    planes.push_back({bytes, row_bytes(plane), plane.height});
    bytes += row_bytes(plane) * plane.height;
  }
}

Frame FrameLayout::in_buffer(cl_mem buffer, std::size_t offset) const {
  return frame_in<Frame>(*this, buffer, offset);
}

HostFrame FrameLayout::in_memory(void* data) const {
  return frame_in<HostFrame>(*this, data, 0);
}

ConstHostFrame FrameLayout::in_memory(const void* data) const {
  return frame_in<ConstHostFrame>(*this, data, 0);
}

}  // namespace clvet::color
