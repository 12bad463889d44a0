// Conversion between video frames and RGB. Each plane has a place and a pitch of its own, as
// decoders and encoders have them. See docs/video.md.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clvet/color.hpp"

namespace clvet::color {

// The planes are listed in the order of `Frame::planes`. A 10-bit sample is a 16-bit word.
enum class PixelFormat {
  nv12,     // 4:2:0: Y; alternating U and V
  nv21,     // 4:2:0: Y; alternating V and U
  i420,     // 4:2:0: Y; U; V
  yv12,     // 4:2:0: Y; V; U
  i422,     // 4:2:2: Y; U; V
  i444,     // 4:4:4: Y; U; V
  yuy2,     // 4:2:2 in one plane: Y U Y V
  uyvy,     // 4:2:2 in one plane: U Y V Y
  yvyu,     // 4:2:2 in one plane: Y V Y U
  p010,     // as nv12, in the high 10 bits of each word
  i420_10,  // as i420, in the low 10 bits of each word
  i422_10,
  i444_10,
  rgb,
  bgr,
  rgba,  // alpha is written as opaque, and never read
  bgra,
  rgb_planar,  // R; G; B
  bgr_planar,  // B; G; R
};

struct Plane {
  // A buffer, or a 2D image that has the plane at its top left. An image takes no offset or pitch.
  cl_mem buffer = nullptr;
  std::size_t offset = 0;  // bytes before the first sample
  std::size_t pitch = 0;   // bytes from one row to the next; 0 for rows with no gap
};

template <class Void>
struct BasicHostPlane {
  Void* data = nullptr;
  std::size_t offset = 0;
  std::size_t pitch = 0;

  operator BasicHostPlane<const void>() const { return {data, offset, pitch}; }
};

template <class AnyPlane>
struct BasicFrame {
  PixelFormat format = PixelFormat::nv12;
  std::size_t width = 0;  // pixels, odd or even; subsampled planes round up
  std::size_t height = 0;
  std::array<AnyPlane, 3> planes = {};  // those that the format lacks stay null
  Depth depth = Depth::u8;              // of an RGB format; a YUV format has its own

  template <class Other>
  requires std::is_convertible_v<AnyPlane, Other>
  operator BasicFrame<Other>() const {
    return {format, width, height, {planes[0], planes[1], planes[2]}, depth};
  }
};

using Frame = BasicFrame<Plane>;
using HostFrame = BasicFrame<BasicHostPlane<void>>;
using ConstHostFrame = BasicFrame<BasicHostPlane<const void>>;

// BT.2020 is its form with non-constant luminance.
enum class Matrix { bt709, bt601, bt2020 };
enum class Range { limited, full };
// Where a chroma sample lies among the pixels that share it. The values are the chroma sample
// location types of ITU-T H.273, which H.264 and HEVC streams carry.
enum class Siting { left, center, top_left, top, bottom_left, bottom };
enum class Upsampling { interpolate, repeat };

// The defaults are those of HD video.
struct FrameOptions {
  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Upsampling upsampling = Upsampling::interpolate;  // to RGB; from RGB, chroma is averaged
  // To RGB only: each sample becomes sample * scale + offset, before it is rounded. They are in the
  // order of the target's channels, and white is 255, 65535 or 1 before the scale.
  std::array<float, 3> scale = {1, 1, 1};
  std::array<float, 3> offset = {0, 0, 0};
  // Whether float RGB is limited to [0, 1]: as a source, or as a target before the scale.
  bool clamp = true;
};

// Enqueues the conversion and returns. One frame is YUV and the other RGB, and they have the same
// size. No byte outside the planes' rows is read or written, and no plane of the target may overlap
// another plane. Safe to call from several threads. Throws ArgumentError before anything is
// enqueued, or OpenclError.
void convert_frame(cl_command_queue queue, const Frame& source, const Frame& target,
                   const FrameOptions& options = {}, const Events& events = {});

// As `convert_frame`, but returns when the target is complete. It works as `convert_host` does.
void convert_frame_host(cl_command_queue queue, const ConstHostFrame& source,
                        const HostFrame& target, const FrameOptions& options = {},
                        const HostOptions& host_options = {});

// A frame whose planes follow one another with no gaps, as in a raw video file.
struct FrameLayout {
  struct Rows {
    std::size_t offset;
    std::size_t row_bytes;
    std::size_t count;
  };

  // Throws ArgumentError.
  FrameLayout(PixelFormat format, std::size_t width, std::size_t height, Depth depth = Depth::u8);

  Frame in_buffer(cl_mem buffer, std::size_t offset = 0) const;
  HostFrame in_memory(void* data) const;
  ConstHostFrame in_memory(const void* data) const;

  PixelFormat format;
  std::size_t width;
  std::size_t height;
  Depth depth;
  std::vector<Rows> planes;
  std::size_t bytes = 0;
};

// The enumerator's name. Throws ArgumentError for a number that is no format.
std::string_view name_of(PixelFormat format);
// Takes that name or FFmpeg's, such as "yuv420p10le", in any letter case.
std::optional<PixelFormat> find_format(std::string_view name);

}  // namespace clvet::color
