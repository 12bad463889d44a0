// Conversion of video frames. _frames.py has checked the arrays' shapes and types.
#include <deque>

#include "bindings.hpp"
#include "clvet/color_frames.hpp"
#include "color/frame_formats.hpp"
#include "picture.hpp"

namespace clvet::python {
namespace {

// A frame's format, and a pair of a name and an array for each of its planes.
struct FrameArrays {
  color::PixelFormat format;
  nb::tuple planes;

  const char* name(std::size_t i) const { return nb::cast<const char*>(planes[i][0]); }
  nb::object array(std::size_t i) const { return planes[i][1]; }
};

// `values` is the four enumerators, the scale, the offset and whether to clamp.
color::FrameOptions frame_options_of(const nb::tuple& values) {
  color::FrameOptions options = {.matrix = color::Matrix{nb::cast<int>(values[0])},
                                 .range = color::Range{nb::cast<int>(values[1])},
                                 .siting = color::Siting{nb::cast<int>(values[2])},
                                 .upsampling = color::Upsampling{nb::cast<int>(values[3])},
                                 .clamp = nb::cast<bool>(values[6])};
  for (std::size_t i = 0; i < 3; ++i) {
    options.scale[i] = static_cast<float>(nb::cast<double>(values[4][i]));
    options.offset[i] = static_cast<float>(nb::cast<double>(values[5][i]));
  }
  return options;
}

color::Frame device_frame(Call& call, const FrameArrays& arrays, color::Size size, Access access,
                          const Depths& depths) {
  color::Frame frame = {arrays.format, size.width, size.height};
  for (std::size_t i = 0; i < arrays.planes.size(); ++i) {
    call.require_kind(arrays.array(i), arrays.name(i));
    const color::Image image = device_image(call, arrays.array(i), arrays.name(i), access, depths);
    frame.planes.at(i) = {image.buffer, image.offset, image.step};
    frame.depth = image.depth;
  }
  return frame;
}

// `pictures` keeps any copies alive.
color::HostFrame host_frame(const Call& call, const FrameArrays& arrays, color::Size size,
                            Access access, const Depths& depths,
                            std::deque<HostPicture>& pictures) {
  color::HostFrame frame = {arrays.format, size.width, size.height};
  for (std::size_t i = 0; i < arrays.planes.size(); ++i) {
    call.require_kind(arrays.array(i), arrays.name(i));
    const color::HostImage& image =
        pictures.emplace_back(arrays.array(i), arrays.name(i), access, depths).image;
    frame.planes.at(i) = {image.data, 0, image.step};
    frame.depth = image.depth;
  }
  return frame;
}

// `values` is the queue or None, the width, the height, the source's format and planes, the
// target's, and the options.
void convert_frame(const nb::args& values, const Depths& depths) {
  const color::Size size = {nb::cast<std::size_t>(values[1]), nb::cast<std::size_t>(values[2])};
  const auto tuple_at = [&](std::size_t i) { return nb::cast<nb::tuple>(values[i]); };
  const FrameArrays source = {color::PixelFormat{nb::cast<int>(values[3])}, tuple_at(4)};
  const FrameArrays target = {color::PixelFormat{nb::cast<int>(values[5])}, tuple_at(6)};
  const color::FrameOptions options = frame_options_of(tuple_at(7));
  Call call(values[0], source.array(0), source.name(0));
  if (call.on_device()) {
    const color::Frame from = device_frame(call, source, size, Access::read, depths);
    const color::Frame to = device_frame(call, target, size, Access::write, depths);
    call.run([&](const Events& events) {
      color::convert_frame(call.queue(), from, to, options, events);
    });
    return;
  }
  std::deque<HostPicture> sources;
  std::deque<HostPicture> targets;
  const color::HostFrame from = host_frame(call, source, size, Access::read, depths, sources);
  const color::HostFrame to = host_frame(call, target, size, Access::write, depths, targets);
  call.run([&](const Events&) { color::convert_frame_host(call.queue(), from, to, options); });
  for (const HostPicture& picture : targets) {
    picture.copy_back();
  }
}

// For each plane of a YUV format: its rows, its columns, its channels and the number of its depth.
nb::list plane_shapes(int format, std::size_t width, std::size_t height) {
  const color::FrameFormat& row = color::frame_format(color::PixelFormat{format}, "format");
  nb::list shapes;
  for (std::size_t i = 0; i < row.planes; ++i) {
    const color::Image plane = row.image_of(i, {width, height}, color::Depth::u8);
    shapes.append(
        nb::make_tuple(plane.height, plane.width, plane.channels, static_cast<int>(plane.depth)));
  }
  return shapes;
}

}  // namespace

void bind_frames(nb::module_& module) {
  const Depths depths = make_depths();
  module.def("convert_frame", [depths](const nb::args& values) { convert_frame(values, depths); });
  module.def("plane_shapes", plane_shapes);
  // `values` is the queue or None, an array of the same kind and its name, the shape and the depth.
  module.def("new_array", [depths](const nb::args& values) {
    std::vector<std::size_t> sizes;
    for (const nb::handle size : values[3]) {
      sizes.push_back(nb::cast<std::size_t>(size));
    }
    return Call(values[0], values[1], nb::cast<const char*>(values[2]))
        .new_array(sizes, depths.at(nb::cast<std::size_t>(values[4])));
  });

  // For each name, the format's number and whether it is RGB.
  nb::dict formats;
  int number = 0;
  for (const color::FrameFormat& format : color::frame_formats()) {
    for (const std::string_view name : {format.name, format.ffmpeg_name}) {
      if (!name.empty()) {
        formats[nb::str(name.data(), name.size())] = nb::make_tuple(number, format.is_rgb());
      }
    }
    ++number;
  }
  module.attr("formats") = formats;
}

}  // namespace clvet::python
