#include "color/frame_arguments.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "cl/query.hpp"
#include "color/arguments.hpp"

namespace clvet::color {
namespace {

using std::to_string;

template <class Enum>
void require_enumerator(Enum value, Enum last, const char* argument) {
  if (static_cast<unsigned>(value) > static_cast<unsigned>(last)) {
    throw ArgumentError(argument, "it is none of the enumerators");
  }
}

void check_options(const FrameJob& job) {
  const FrameOptions& options = job.options;
  require_enumerator(options.matrix, Matrix::bt2020, "options.matrix");
  require_enumerator(options.range, Range::full, "options.range");
  require_enumerator(options.siting, Siting::bottom, "options.siting");
  require_enumerator(options.upsampling, Upsampling::repeat, "options.upsampling");
  // Far beyond any use, and small enough that no sum in the kernel overflows.
  const auto is_usable = [](float value) { return std::abs(value) <= 1e30F; };
  if (!std::ranges::all_of(options.scale, is_usable)) {
    throw ArgumentError("options.scale", "each must be a number within 1e30 of zero");
  }
  if (!std::ranges::all_of(options.offset, is_usable)) {
    throw ArgumentError("options.offset", "each must be a number within 1e30 of zero");
  }
  if (job.is_scaled() && !job.is_to_rgb()) {
    throw ArgumentError(options.scale != FrameOptions().scale ? "options.scale" : "options.offset",
                        "it applies only to a target that is RGB");
  }
}

template <class AnyFrame>
FrameSide side_of(const AnyFrame& frame, const std::string& prefix) {
  FrameSide side = {&frame_format(frame.format, prefix + "format")};
  require_any_depth(frame.depth, prefix + "depth");
  require_sides({frame.width, frame.height}, prefix);
  for (std::size_t i = 0; i < side.format->planes; ++i) {
    Image& plane = side.planes.emplace_back(
        side.format->image_of(i, {frame.width, frame.height}, frame.depth));
    plane.offset = frame.planes.at(i).offset;
    plane.step = frame.planes.at(i).pitch;
  }
  // The default, u8, is no claim. Any other depth must be the format's own.
  if (frame.depth != Depth::u8 && frame.depth != side.planes.front().depth) {
    throw ArgumentError(prefix + "depth", std::string(side.format->name) + " has samples of " +
                                              to_string(side.format->bits) + " bits");
  }
  return side;
}

// Checks everything but the planes.
template <class AnyFrame>
FrameJob check_frames(const AnyFrame& source, const AnyFrame& target, const FrameOptions& options) {
  FrameJob job = {side_of(source, "source."), side_of(target, "target."), source.width,
                  source.height, options};
  if (job.source.format->is_rgb() == job.target.format->is_rgb()) {
    throw ArgumentError("target.format", "one frame must be YUV and the other RGB, but they are " +
                                             std::string(job.source.format->name) + " and " +
                                             std::string(job.target.format->name));
  }
  if (target.width != source.width || target.height != source.height) {
    throw ArgumentError(target.width != source.width ? "target.width" : "target.height",
                        "the target is " + to_string(target.width) + "x" +
                            to_string(target.height) + ", and the source " +
                            to_string(source.width) + "x" + to_string(source.height));
  }
  check_options(job);
  return job;
}

// A plane too many usually means that the format is not the one that the decoder gave.
void require_absent(const void* memory, const FrameSide& side, const std::string& name) {
  if (memory != nullptr) {
    throw ArgumentError(name, "it is given, but " + std::string(side.format->name) + " has only " +
                                  (side.planes.size() == 1 ? "one plane" : "two planes"));
  }
}

// Returns how many of the image's elements a row of the plane takes.
std::size_t check_in_image(const Image& plane, const std::string& name) {
  if (plane.offset != 0 || plane.step != 0) {
    throw ArgumentError(name + (plane.offset != 0 ? ".offset" : ".pitch"),
                        "it must be 0, since the plane is an OpenCL image");
  }
  const auto info = [&](cl_image_info key) {
    return cl::query<std::size_t>(clGetImageInfo, plane.buffer, key);
  };
  using Types = std::array<cl_channel_type, 2>;
  constexpr std::array<Types, 3> types = {{{CL_UNORM_INT8, CL_UNSIGNED_INT8},
                                           {CL_UNORM_INT16, CL_UNSIGNED_INT16},
                                           {CL_FLOAT, CL_FLOAT}}};
  const auto format = cl::query<cl_image_format>(clGetImageInfo, plane.buffer, CL_IMAGE_FORMAT);
  const Types& wanted = types.at(static_cast<std::size_t>(plane.depth));
  if (std::ranges::count(wanted, format.image_channel_data_type) == 0) {
    throw ArgumentError(name + ".buffer",
                        plane.depth == Depth::f32
                            ? "the image's channels must be CL_FLOAT"
                            : "the image's channels must be unsigned integers of " +
                                  to_string(8 * sample_bytes(plane.depth)) + " bits");
  }
  const std::size_t element = info(CL_IMAGE_ELEMENT_SIZE);
  if (pixel_bytes(plane) % element != 0) {
    throw ArgumentError(name + ".buffer",
                        "the image has " + to_string(element / sample_bytes(plane.depth)) +
                            " channels, and the plane " + to_string(plane.channels));
  }
  const std::size_t width = row_bytes(plane) / element;
  if (width > info(CL_IMAGE_WIDTH) || plane.height > info(CL_IMAGE_HEIGHT)) {
    throw ArgumentError(name + ".buffer", "the image is " + to_string(info(CL_IMAGE_WIDTH)) + "x" +
                                              to_string(info(CL_IMAGE_HEIGHT)) +
                                              ", and the plane needs " + to_string(width) + "x" +
                                              to_string(plane.height));
  }
  return width;
}

void check_on_device(cl_context context, FrameSide& side, const Frame& frame, const char* which,
                     cl_mem_flags denied) {
  for (std::size_t i = 0; i < frame.planes.size(); ++i) {
    const std::string name = plane_name(which, i);
    cl_mem memory = frame.planes[i].buffer;
    if (i >= side.planes.size()) {
      require_absent(memory, side, name + ".buffer");
      continue;
    }
    if (memory == nullptr) {
      throw ArgumentError(name + ".buffer", "it is null");
    }
    if (cl::query<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != context) {
      throw ArgumentError(name + ".buffer", "it is not of the queue's context");
    }
    Image& plane = side.planes[i];
    plane.buffer = memory;
    const auto type = cl::query<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) {
      check_in_buffer(plane, {name + ".", "pitch"}, denied);
    } else if (type == CL_MEM_OBJECT_IMAGE2D) {
      side.image_widths.at(i) = check_in_image(plane, name);
      plane.step = row_bytes(plane);
    } else {
      throw ArgumentError(name + ".buffer", "it is neither a buffer nor a 2D image");
    }
  }
}

void check_in_memory(FrameSide& side, const ConstHostFrame& frame, const char* which) {
  for (std::size_t i = 0; i < frame.planes.size(); ++i) {
    const std::string name = plane_name(which, i);
    if (i >= side.planes.size()) {
      require_absent(frame.planes[i].data, side, name + ".data");
      continue;
    }
    const auto address = reinterpret_cast<std::uintptr_t>(frame.planes[i].data);
    Image& plane = side.planes[i];
    if (plane.offset > SIZE_MAX - address) {
      throw ArgumentError(name + ".offset", "it is past the end of the address space");
    }
    plane.offset = address == 0 ? 0 : address + plane.offset;
    check_on_host(plane, {name + ".", "pitch"});
  }
}

// `member` is "buffer" or "data".
void require_planes_apart(const FrameJob& job, const char* member) {
  std::vector<Image> all;
  for (const FrameSide* side : {&job.source, &job.target}) {
    for (std::size_t i = 0; i < side->planes.size(); ++i) {
      const Image& plane = side->planes[i];
      all.push_back(plane.buffer == nullptr || side->image_widths.at(i) != 0 ? plane
                                                                             : in_parent(plane));
    }
  }
  const std::size_t sources = job.source.planes.size();
  for (std::size_t i = sources; i < all.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (share_a_byte(all[i], all[j])) {
        throw ArgumentError(plane_name("target", i - sources) + "." + member,
                            "it overlaps " + (j < sources ? plane_name("source", j)
                                                          : plane_name("target", j - sources)));
      }
    }
  }
}

}  // namespace

bool FrameJob::is_scaled() const {
  return options.scale != FrameOptions().scale || options.offset != FrameOptions().offset;
}

bool FrameJob::has_images() const {
  return source.image_widths != FrameSide().image_widths ||
         target.image_widths != FrameSide().image_widths;
}

bool FrameJob::reads_neighbours() const {
  return yuv().format->shared_columns > 1 &&
         (is_to_rgb() ? options.upsampling == Upsampling::interpolate
                      : options.siting != Siting::center);
}

std::string plane_name(const char* frame, std::size_t index) {
  return std::string(frame) + ".planes[" + to_string(index) + "]";
}

FrameJob checked_job(cl_context context, const Frame& source, const Frame& target,
                     const FrameOptions& options) {
  FrameJob job = check_frames(source, target, options);
  if (!job.is_empty()) {
    check_on_device(context, job.source, source, "source", CL_MEM_WRITE_ONLY);
    check_on_device(context, job.target, target, "target", CL_MEM_READ_ONLY);
    require_planes_apart(job, "buffer");
  }
  return job;
}

FrameJob checked_job(const ConstHostFrame& source, const ConstHostFrame& target,
                     const FrameOptions& options) {
  FrameJob job = check_frames(source, target, options);
  if (!job.is_empty()) {
    check_in_memory(job.source, source, "source");
    check_in_memory(job.target, target, "target");
    require_planes_apart(job, "data");
  }
  return job;
}

}  // namespace clvet::color
