// The checks that come before anything is enqueued for a frame. Each throws ArgumentError.
#pragma once

#include <array>
#include <vector>

#include "color/frame_formats.hpp"

namespace clvet::color {

struct FrameSide {
  const FrameFormat* format = nullptr;
  // As in a Job, a plane in host memory has a null buffer, and its address is stored in `offset`.
  std::vector<Image> planes = {};
  // For a plane that is an OpenCL image: how many of its elements a row has. Otherwise 0.
  std::array<std::size_t, 3> image_widths = {};
};

// A conversion between frames whose arguments have been checked.
struct FrameJob {
  FrameSide source;
  FrameSide target;
  std::size_t width;
  std::size_t height;
  FrameOptions options;

  bool is_empty() const { return width == 0 || height == 0; }
  bool is_to_rgb() const { return target.format->is_rgb(); }
  const FrameSide& yuv() const { return is_to_rgb() ? source : target; }
  const FrameSide& rgb() const { return is_to_rgb() ? target : source; }
  bool is_scaled() const;
  bool has_images() const;
  // Whether a pixel may depend on others than those that share its chroma.
  bool reads_neighbours() const;
};

FrameJob checked_job(cl_context context, const Frame& source, const Frame& target,
                     const FrameOptions& options);
FrameJob checked_job(const ConstHostFrame& source, const ConstHostFrame& target,
                     const FrameOptions& options);

// Such as "source.planes[1]".
std::string plane_name(const char* frame, std::size_t index);

}  // namespace clvet::color
