// The C functions for colour, over color.hpp and color_frames.hpp.
#include <algorithm>

#include "c/boundary.hpp"
#include "clvet/color_frames.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): a name of the C interface
struct clvet_pinned {
  clvet::color::PinnedImage image;
};

namespace clvet::c {
namespace {

using color::Code;
using color::Depth;

color::Image image_of(const clvet_image* given, const char* name) {
  const clvet_image& image = required(given, name);
  const Depth depth = enumerator(image.depth, Depth::f32, name, ".depth");
  return {image.buffer, image.width, image.height, image.channels, depth, image.offset, image.step};
}

color::HostImage image_of(const clvet_host_image* given, const char* name) {
  const clvet_host_image& image = required(given, name);
  const Depth depth = enumerator(image.depth, Depth::f32, name, ".depth");
  return {image.data, image.width, image.height, image.channels, depth, image.step};
}

color::HostOptions options_of(const clvet_host_options* options) {
  const clvet_host_options given = options != nullptr ? *options : clvet_host_options();
  return {given.threads, given.tile_bytes, given.always_copy != 0};
}

template <class Member>
uint32_t bit_set(const std::vector<Member>& members) {
  uint32_t bits = 0;
  for (const Member member : members) {
    bits |= 1U << static_cast<unsigned>(member);
  }
  return bits;
}

// The C++ functions check the enumerators.
template <class Frame, class CFrame>
Frame frame_of(const CFrame* given, const char* name) {
  const CFrame& frame = required(given, name);
  Frame result = {
      color::PixelFormat{frame.format}, frame.width, frame.height, {}, Depth{frame.depth}};
  for (std::size_t i = 0; i < result.planes.size(); ++i) {
    const auto& [memory, offset, pitch] = frame.planes[i];
    result.planes[i] = {memory, offset, pitch};
  }
  return result;
}

color::FrameOptions options_of(const clvet_frame_options* options) {
  const clvet_frame_options given = options != nullptr ? *options : clvet_frame_options();
  color::FrameOptions result = {.matrix = color::Matrix{given.matrix},
                                .range = color::Range{given.range},
                                .siting = color::Siting{given.siting},
                                .upsampling = color::Upsampling{given.upsampling},
                                .clamp = given.unclamped == 0};
  if (given.scale != nullptr) {
    std::copy_n(given.scale, result.scale.size(), result.scale.begin());
  }
  if (given.offset != nullptr) {
    std::copy_n(given.offset, result.offset.size(), result.offset.begin());
  }
  return result;
}

}  // namespace

extern "C" {

int32_t clvet_color_code(const char* name) {
  const auto code = color::find_code(name != nullptr ? name : "");
  return code ? static_cast<int32_t>(*code) : -1;
}

clvet_status clvet_describe_code(int32_t code, clvet_code_info* info) {
  return guarded([&] {
    const color::CodeInfo found = color::describe(Code{code});
    // The names are string literals, and so end with a zero byte.
    required(info, "info") = {found.name.data(),
                              bit_set(found.depths),
                              bit_set(found.source_channels),
                              bit_set(found.target_channels),
                              found.source_channels.front(),
                              found.target_channels.front()};
  });
}

clvet_status clvet_target_size(int32_t code, size_t* width, size_t* height) {
  return guarded([&] {
    const color::Size size =
        color::target_size(Code{code}, {required(width, "width"), required(height, "height")});
    *width = size.width;
    *height = size.height;
  });
}

clvet_status clvet_convert(cl_command_queue queue, int32_t code, const clvet_image* source,
                           const clvet_image* target, const clvet_events* events) {
  return guarded([&] {
    color::convert(queue, Code{code}, image_of(source, "source"), image_of(target, "target"),
                   events != nullptr ? events_of(*events) : Events());
  });
}

clvet_status clvet_convert_host(cl_command_queue queue, int32_t code,
                                const clvet_host_image* source, const clvet_host_image* target,
                                const clvet_host_options* options) {
  return guarded([&] {
    color::convert_host(queue, Code{code}, image_of(source, "source"), image_of(target, "target"),
                        options_of(options));
  });
}

clvet_status clvet_pinned_create(cl_command_queue queue, clvet_host_image* image,
                                 clvet_pinned** pinned) {
  return guarded([&] {
    required(pinned, "pinned") = nullptr;
    const color::HostImage shape = image_of(image, "image");
    *pinned = new clvet_pinned{{queue, shape.width, shape.height, shape.channels, shape.depth}};
    const color::HostImage view = (*pinned)->image.view();
    image->data = view.data;
    image->step = view.step;
  });
}

void clvet_pinned_release(clvet_pinned* pinned) {
  delete pinned;
}

int32_t clvet_pixel_format(const char* name) {
  const auto format = color::find_format(name != nullptr ? name : "");
  return format ? static_cast<int32_t>(*format) : -1;
}

clvet_status clvet_lay_out_frame(int32_t format, size_t width, size_t height, int32_t depth,
                                 clvet_frame_layout* layout) {
  return guarded([&] {
    const color::FrameLayout found(color::PixelFormat{format}, width, height, Depth{depth});
    required(layout, "layout") = {.planes = found.planes.size(), .bytes = found.bytes};
    for (std::size_t i = 0; i < found.planes.size(); ++i) {
      layout->offsets[i] = found.planes[i].offset;
      layout->row_bytes[i] = found.planes[i].row_bytes;
      layout->rows[i] = found.planes[i].count;
    }
  });
}

clvet_status clvet_convert_frame(cl_command_queue queue, const clvet_frame* source,
                                 const clvet_frame* target, const clvet_frame_options* options,
                                 const clvet_events* events) {
  return guarded([&] {
    color::convert_frame(queue, frame_of<color::Frame>(source, "source"),
                         frame_of<color::Frame>(target, "target"), options_of(options),
                         events != nullptr ? events_of(*events) : Events());
  });
}

clvet_status clvet_convert_frame_host(cl_command_queue queue, const clvet_host_frame* source,
                                      const clvet_host_frame* target,
                                      const clvet_frame_options* options,
                                      const clvet_host_options* host_options) {
  return guarded([&] {
    color::convert_frame_host(queue, frame_of<color::ConstHostFrame>(source, "source"),
                              frame_of<color::HostFrame>(target, "target"), options_of(options),
                              options_of(host_options));
  });
}

}  // extern "C"
}  // namespace clvet::c
