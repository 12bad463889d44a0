// Conversion of images and frames in host memory.
#include <algorithm>
#include <optional>
#include <thread>

#include "clvet/color_frames.hpp"
#include "color/launch.hpp"
#include "color/pipeline.hpp"
#include "color/tiling.hpp"
#include "runtime/copy_queue.hpp"

namespace clvet::color {
namespace {

constexpr std::size_t usual_threads = 8;
constexpr std::size_t usual_tile_bytes = 2 << 20;
// Below this, a tile's OpenCL calls cost more than overlapping it with another saves.
constexpr std::size_t least_overlapped_bytes = 2 << 20;

struct Planes {
  std::span<Image> source;
  std::span<Image> target;
};

Planes planes_of(Job& job) {
  return {{&job.source, 1}, {&job.target, 1}};
}

Planes planes_of(FrameJob& job) {
  return {job.source.planes, job.target.planes};
}

// Host memory that one buffer wraps.
struct Wrapped {
  std::size_t first;
  std::size_t end;
  bool is_written;
  cl::Memory buffer = nullptr;
};

// OpenCL forbids two buffers over the same bytes, so planes whose spans overlap share one.
std::vector<Wrapped> ranges_to_wrap(const Planes& planes) {
  std::vector<Wrapped> spans;
  for (const bool is_written : {false, true}) {
    for (const Image& plane : is_written ? planes.target : planes.source) {
      spans.push_back({plane.offset, plane.offset + span_bytes(plane), is_written});
    }
  }
  std::ranges::sort(spans, {}, &Wrapped::first);
  std::vector<Wrapped> merged;
  for (Wrapped& span : spans) {
    if (merged.empty() || merged.back().end <= span.first) {
      merged.push_back(std::move(span));
    } else {
      merged.back().end = std::max(merged.back().end, span.end);
      merged.back().is_written |= span.is_written;
    }
  }
  return merged;
}

// On a device that shares the host's memory, the kernel works on the caller's own bytes. `enqueue`
// is called once the planes are in buffers. Returns false, with the planes as they were, if they
// are too large for that.
bool convert_without_copy(DeviceKernels& kernels, const Planes& planes,
                          const std::function<void(cl_command_queue)>& enqueue) {
  std::vector<Wrapped> ranges = ranges_to_wrap(planes);
  if (std::ranges::any_of(ranges, [&](const Wrapped& range) {
        return range.end - range.first > kernels.largest_buffer;
      })) {
    return false;
  }
  for (Wrapped& range : ranges) {
    const cl_mem_flags access = range.is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    range.buffer = cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, kernels.context,
                                          access | CL_MEM_USE_HOST_PTR, range.end - range.first,
                                          reinterpret_cast<void*>(range.first));
  }
  for (const std::span<Image> side : {planes.source, planes.target}) {
    for (Image& plane : side) {
      const Wrapped& range = *std::ranges::upper_bound(ranges, plane.offset, {}, &Wrapped::end);
      plane.buffer = range.buffer.get();
      plane.offset -= range.first;
    }
  }

  const auto staging = kernels.staging_queues.borrow();
  enqueue(staging->queue());
  // Only a mapping guarantees that the host sees the result.
  for (const Image& plane : planes.target) {
    cl_int status = CL_SUCCESS;
    void* mapped =
        clEnqueueMapBuffer(staging->queue(), plane.buffer, CL_TRUE, CL_MAP_READ, plane.offset,
                           span_bytes(plane), 0, nullptr, nullptr, &status);
    cl::check(status, "clEnqueueMapBuffer");
    cl::check(clEnqueueUnmapMemObject(staging->queue(), plane.buffer, mapped, 0, nullptr, nullptr),
              "clEnqueueUnmapMemObject");
  }
  return true;
}

bool are_pinned(const DeviceKernels& kernels, std::span<const Image> planes) {
  return std::ranges::all_of(planes, [&](const Image& plane) {
    return PinnedMemory::holds(kernels.context, reinterpret_cast<const void*>(plane.offset),
                               span_bytes(plane));
  });
}

std::size_t bytes_in(std::span<const Image> planes) {
  std::size_t bytes = 0;
  for (const Image& plane : planes) {
    bytes += plane.height * row_bytes(plane);
  }
  return bytes;
}

// All of the plan but its tiles.
PipelinePlan plan_for(const DeviceKernels& kernels, const Planes& planes,
                      const HostOptions& options) {
  static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  PipelinePlan plan = {
      // A staging queue pins four tiles as one buffer, which must not exceed the device's limit.
      .tile_bytes =
          std::min<std::size_t>(options.tile_bytes != 0 ? options.tile_bytes : usual_tile_bytes,
                                kernels.largest_buffer / 4),
      .threads = options.threads != 0 ? options.threads : std::min(cores, usual_threads),
      .source_is_pinned = are_pinned(kernels, planes.source),
      .target_is_pinned = are_pinned(kernels, planes.target)};
  // A thread is not worth waking for less than two pieces.
  const std::size_t copied = (plan.source_is_pinned ? 0 : bytes_in(planes.source)) +
                             (plan.target_is_pinned ? 0 : bytes_in(planes.target));
  plan.threads = std::min(plan.threads, 1 + copied / (2 * CopyQueue::piece_bytes));
  return plan;
}

template <class AnyJob>
TileWork work_for(DeviceKernels& kernels, Tile<AnyJob> tile) {
  return {std::move(tile.upload), std::move(tile.download),
          [&kernels, job = std::move(tile.job)](cl_command_queue queue, cl_mem source,
                                                cl_mem target) mutable {
            const Planes planes = planes_of(job);
            for (Image& plane : planes.source) {
              plane.buffer = source;
            }
            for (Image& plane : planes.target) {
              plane.buffer = target;
            }
            launch(queue, kernels, job);
          }};
}

// `options_name` is the caller's name for `options`.
template <class AnyJob>
void convert_on_host(DeviceKernels& kernels, AnyJob job, const HostOptions& options,
                     const std::string& options_name) {
  if (options.tile_bytes != 0 && options.tile_bytes < Tiling::fewest_bytes) {
    throw ArgumentError(options_name + ".tile_bytes", std::to_string(options.tile_bytes) +
                                                          " is less than " +
                                                          std::to_string(Tiling::fewest_bytes));
  }
  const Planes planes = planes_of(job);
  const auto enqueue = [&](cl_command_queue queue) { launch(queue, kernels, job); };
  if (job.is_empty() || (kernels.shares_host_memory && !options.always_copy &&
                         convert_without_copy(kernels, planes, enqueue))) {
    return;
  }
  PipelinePlan plan = plan_for(kernels, planes, options);
  Tiling tiling(job, plan.tile_bytes);
  const std::size_t bytes = bytes_in(planes.source) + bytes_in(planes.target);
  tiling.divide_among(std::clamp<std::size_t>(bytes / least_overlapped_bytes, 1, tiles_in_flight));
  plan.tiles = tiling.count();
  plan.tile = [&](std::size_t index) {
    return work_for(kernels, tile_of(job, tiling.region(index)));
  };
  run_pipeline(kernels, plan);
}

}  // namespace

void convert_host(cl_command_queue queue, Code code, const ConstHostImage& source,
                  const HostImage& target, const HostOptions& options) {
  const auto kernels = kernels_for(queue);
  convert_on_host(*kernels, checked_job(code, source, target), options, "options");
}

void convert_frame_host(cl_command_queue queue, const ConstHostFrame& source,
                        const HostFrame& target, const FrameOptions& options,
                        const HostOptions& host_options) {
  const auto kernels = kernels_for(queue);
  convert_on_host(*kernels, checked_job(source, target, options), host_options, "host_options");
}

struct PinnedImage::Storage {
  HostImage image;
  std::optional<PinnedMemory> memory;
};

PinnedImage::PinnedImage(cl_command_queue queue, std::size_t width, std::size_t height,
                         std::size_t channels, Depth depth)
    : storage_(new Storage{{nullptr, width, height, channels, depth}}) {
  const auto kernels = kernels_for(queue);
  if (const std::size_t size = checked_size(storage_->image); size != 0) {
    storage_->image.data = storage_->memory.emplace(kernels->context, kernels->device, size).data();
    storage_->image.step = size / height;
  }
}

PinnedImage::PinnedImage(PinnedImage&& other) noexcept = default;
PinnedImage& PinnedImage::operator=(PinnedImage&& other) noexcept = default;
PinnedImage::~PinnedImage() = default;

HostImage PinnedImage::view() {
  return storage_ ? storage_->image : HostImage{};
}

ConstHostImage PinnedImage::view() const {
  return storage_ ? storage_->image : HostImage{};
}

}  // namespace clvet::color
