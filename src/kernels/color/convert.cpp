#include <algorithm>
#include <bit>

#include "clvet/color.hpp"
#include "kernels/color/arguments.hpp"
#include "kernels/device_kernels.hpp"

namespace clvet::color {
namespace {

constexpr std::string_view gray_source =
#include "color/gray.cl.inc"
    ;

constexpr std::size_t cpu_tile_pixels = 1 << 16;
constexpr std::size_t gpu_quads = 2;
constexpr std::size_t gpu_group = 256;

template <class... More>
void set_images(cl_kernel kernel, const Image& source, const Image& target, More... more) {
  cl::set_arguments(kernel, source.buffer, cl_ulong{source.offset}, cl_ulong{source.step},
                    target.buffer, cl_ulong{target.offset}, cl_ulong{target.step},
                    cl_ulong{source.width}, cl_ulong{source.height}, cl_ulong{more}...);
}

void enqueue_cpu_shape(cl_command_queue queue, DeviceKernels& kernels, const Image& source,
                       const Image& target, const Events& events) {
  cl_kernel kernel = kernels.cache.kernel(gray_source, "-DCPU_SHAPE", "rgba2gray");
  const std::size_t tile_width = std::min(source.width, cpu_tile_pixels);
  const std::size_t tile_height = cpu_tile_pixels / tile_width;
  set_images(kernel, source, target, tile_width, tile_height);
  cl::enqueue(queue, kernel,
              {{cl::divide_up(source.width, tile_width), cl::divide_up(source.height, tile_height)},
               {1, 1}},
              events);
}

void enqueue_gpu_shape(cl_command_queue queue, DeviceKernels& kernels, const Image& source,
                       const Image& target, const Events& events) {
  cl_kernel kernel =
      kernels.cache.kernel(gray_source, "-DQUADS=" + std::to_string(gpu_quads), "rgba2gray");
  const std::size_t group = cl::fit_group(kernel, kernels.device, gpu_group);
  const std::size_t items = cl::divide_up(source.width, 4 * gpu_quads);
  // A group takes several rows where one would leave most of it idle.
  const std::size_t group_width = std::min(group, std::max<std::size_t>(std::bit_ceil(items), 16));
  set_images(kernel, source, target);
  cl::enqueue(queue, kernel, {{items, source.height}, {group_width, group / group_width}}, events);
}

void enqueue_nothing(cl_command_queue queue, const Events& events) {
  if (events.done != nullptr) {
    cl::check(clEnqueueMarkerWithWaitList(
                  queue, static_cast<cl_uint>(events.wait_for.size()),
                  events.wait_for.empty() ? nullptr : events.wait_for.data(), events.done),
              "clEnqueueMarkerWithWaitList");
  }
}

}  // namespace

void convert(cl_command_queue queue, Code code, const Image& source, const Image& target,
             const Events& events) {
  if (code != Code::rgba2gray) {
    throw ArgumentError("code", std::to_string(static_cast<int>(code)) + " is no conversion");
  }
  const auto kernels = kernels_for(queue);
  Image from = checked(source, "source", Depth::u8, 4);
  Image to = checked(target, "target", Depth::u8, 1);
  require_compatible(from, to);
  if (from.width == 0 || from.height == 0) {
    enqueue_nothing(queue, events);
    return;
  }
  // Rows with no gaps are one long row, which has only one ragged end.
  if (from.step == row_bytes(from) && to.step == row_bytes(to)) {
    to.width = from.width *= from.height;
    to.height = from.height = 1;
  }
  const std::scoped_lock lock(kernels->mutex);
  (kernels->is_cpu ? enqueue_cpu_shape : enqueue_gpu_shape)(queue, *kernels, from, to, events);
}

}  // namespace clvet::color
