#include "suites/color/own_frames.hpp"

#include "clvet/color_frames.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

using color_oracle::FramePicture;

// The oracle's tables are in the order of libclvet's enumerations.
template <class Enum, class Table>
Enum enumerator_of(const Table& table, std::string_view name) {
  return static_cast<Enum>(&row_named(table, name) - table.data());
}

color::FrameOptions options_of(const color_oracle::FrameConversion& conversion) {
  const color_oracle::VideoSettings& settings = conversion.settings;
  color::FrameOptions options = {
      enumerator_of<color::Matrix>(color_oracle::video_matrices, settings.matrix.name),
      settings.is_full_range ? color::Range::full : color::Range::limited,
      enumerator_of<color::Siting>(color_oracle::chroma_sitings, settings.siting.name),
      settings.interpolates ? color::Upsampling::interpolate : color::Upsampling::repeat,
      settings.scale,
      settings.offset,
      settings.clamps};
  if (conversion.target.format.name.starts_with("bgr")) {
    std::ranges::reverse(options.scale);
    std::ranges::reverse(options.offset);
  }
  return options;
}

// `plane_of` gives each plane from its number.
template <class Frame, class PlaneOf>
Frame frame_of(const FramePicture& picture, PlaneOf plane_of) {
  Frame frame = {color::find_format(picture.format.name).value(),
                 picture.width,
                 picture.height,
                 {},
                 library_depth(picture.depth)};
  for (std::size_t i = 0; i < picture.format.planes(); ++i) {
    frame.planes.at(i) = plane_of(i);
  }
  return frame;
}

color::Frame in_buffers(const FramePicture& picture, const std::vector<PlaneView>& planes) {
  return frame_of<color::Frame>(picture, [&](std::size_t i) {
    return color::Plane{planes[i].buffer, planes[i].offset, picture.pitch(i)};
  });
}

color::HostFrame in_host_memory(const FramePicture& picture, const std::vector<PlaneView>& planes) {
  return frame_of<color::HostFrame>(picture, [&](std::size_t i) {
    return color::BasicHostPlane<void>{planes[i].host, planes[i].offset, picture.pitch(i)};
  });
}

// A plane at the top left of a larger image, as in a decoder's surface.
class PlaneImage {
 public:
  PlaneImage(const Device& device, const FramePicture& picture, std::size_t plane,
             const PlaneView& view)
      : queue_(device.queue()), host_(view.host + view.offset), pitch_(picture.pitch(plane)) {
    if (device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
      throw Skip("the device has no images");
    }
    constexpr std::array<cl_channel_type, 3> types = {CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT};
    constexpr std::array<cl_channel_order, 4> orders = {CL_R, CL_RG, CL_R, CL_RGBA};
    // A plane's pixel has as many channels as its sparsest component's stride.
    const std::size_t stride =
        picture.format.places[picture.format.planes() == 1 ? 1 : plane].stride;
    // A device that lacks the plane's own order may still have single channels.
    for (const cl_channel_order order : {orders.at(stride - 1), orders.front()}) {
      const std::size_t channels = order == CL_R ? 1 : stride;
      region_ = {picture.row_bytes(plane) / sample_bytes(picture.depth) / channels,
                 picture.rows(plane), 1};
      const cl_image_format format = {order, types.at(static_cast<std::size_t>(picture.depth))};
      const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, region_[0] + 3, region_[1] + 8};
      image_.reset(
          clCreateImage(device.context(), CL_MEM_READ_WRITE, &format, &shape, nullptr, nullptr));
      if (image_ != nullptr) {
        return;
      }
    }
    throw Skip("the device has no image format for the plane");
  }

  color::Plane upload() const {
    cl::check(clEnqueueWriteImage(queue_, image_.get(), CL_TRUE, origin.data(), region_.data(),
                                  pitch_, 0, host_, 0, nullptr, nullptr),
              "clEnqueueWriteImage");
    return {image_.get()};
  }

  void download() const {
    cl::check(clEnqueueReadImage(queue_, image_.get(), CL_TRUE, origin.data(), region_.data(),
                                 pitch_, 0, host_, 0, nullptr, nullptr),
              "clEnqueueReadImage");
  }

 private:
  static constexpr std::array<std::size_t, 3> origin = {};

  cl_command_queue queue_;
  std::byte* host_;
  std::size_t pitch_;
  std::array<std::size_t, 3> region_ = {};
  cl::Memory image_;
};

void convert_through_images(const Device& device, const FrameCall& call) {
  std::vector<PlaneImage> images;
  const auto in_images = [&](const FramePicture& picture, const std::vector<PlaneView>& planes) {
    return frame_of<color::Frame>(picture, [&](std::size_t i) {
      return images.emplace_back(device, picture, i, planes[i]).upload();
    });
  };
  const color::Frame source = in_images(call.conversion.source, call.source);
  const color::Frame target = in_images(call.conversion.target, call.target);
  color::convert_frame(device.queue(), source, target, options_of(call.conversion));
  for (const PlaneImage& image : images) {
    image.download();
  }
}

std::string cpp_frame(const FramePicture& picture, const std::vector<PlaneView>& planes,
                      bool on_host) {
  constexpr std::array depths = {"u8", "u16", "f32"};
  Strings each;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    each.push_back(fmt::format("{{{}{}, {}, {}}}", planes[i].name, on_host ? "" : "_buffer",
                               planes[i].offset, picture.pitch(i)));
  }
  return fmt::format("{}Frame{{PixelFormat::{}, {}, {}, {{{{{}}}}}, Depth::{}}}",
                     on_host ? "Host" : "", picture.format.name, picture.width, picture.height,
                     join(each, ", "), depths.at(static_cast<std::size_t>(picture.depth)));
}

std::string cpp_floats(const std::array<float, 3>& values) {
  return fmt::format("{{{:a}F, {:a}F, {:a}F}}", values[0], values[1], values[2]);
}

}  // namespace

void convert_with_libclvet(const Device& device, const FrameCall& call) {
  const auto& [source, target, settings] = call.conversion;
  switch (call.memory) {
    case FrameMemory::buffers:
      return color::convert_frame(device.queue(), in_buffers(source, call.source),
                                  in_buffers(target, call.target), options_of(call.conversion));
    case FrameMemory::images:
      return convert_through_images(device, call);
    case FrameMemory::host:
      return color::convert_frame_host(device.queue(), in_host_memory(source, call.source),
                                       in_host_memory(target, call.target),
                                       options_of(call.conversion), call.host_options);
  }
}

Reproducer libclvet_call(const FrameCall& call) {
  if (call.memory == FrameMemory::images) {
    throw Skip("there is none for images; the image suite tests the copies that such a call makes");
  }
  const auto& [source, target, settings] = call.conversion;
  const bool on_host = call.memory == FrameMemory::host;
  const color::FrameOptions options = options_of(call.conversion);
  const color::HostOptions& host = call.host_options;
  return {.definitions = "\n#include <clvet/color_frames.hpp>\n\nusing namespace clvet::color;\n",
          .statements = fmt::format(
              "convert_frame{}(queue,\n    {},\n    {},\n"
              "    {{Matrix::{}, Range::{}, Siting::{}, Upsampling::{},\n     {}, {}, {}}}{});\n",
              on_host ? "_host" : "", cpp_frame(source, call.source, on_host),
              cpp_frame(target, call.target, on_host), settings.matrix.name,
              settings.is_full_range ? "full" : "limited", settings.siting.name,
              settings.interpolates ? "interpolate" : "repeat", cpp_floats(options.scale),
              cpp_floats(options.offset), options.clamp,
              on_host ? fmt::format(",\n    HostOptions{{{}, {}, {}}}", host.threads,
                                    host.tile_bytes, host.always_copy)
                      : "")};
}

}  // namespace clvet::color_suite
