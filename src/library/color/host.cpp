// Conversion of images in host memory.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <optional>

#include "clvet/color.hpp"
#include "color/launch.hpp"
#include "color/tiling.hpp"

namespace clvet::color {
namespace {

constexpr std::size_t usual_threads = 8;
constexpr std::size_t usual_tile_bytes = 2 << 20;

std::byte* first_pixel(const Image& image) {
  return reinterpret_cast<std::byte*>(image.offset);
}

// On a device that shares the host's memory, the kernel works on the caller's own bytes. Returns
// false if they are too many for one buffer.
bool convert_without_copy(DeviceKernels& kernels, Job job) {
  const std::size_t source_end = job.source.offset + span_bytes(job.source);
  const std::size_t target_end = job.target.offset + span_bytes(job.target);
  // OpenCL forbids two buffers over the same bytes.
  const bool one_buffer = job.source.offset < target_end && job.target.offset < source_end;
  const std::size_t first =
      one_buffer ? std::min(job.source.offset, job.target.offset) : job.target.offset;
  const std::size_t size = (one_buffer ? std::max(source_end, target_end) : target_end) - first;
  if (std::max(size, span_bytes(job.source)) > kernels.largest_buffer) {
    return false;
  }
  const auto wrap = [&](cl_mem_flags access, std::size_t address, std::size_t bytes) {
    return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, kernels.context,
                                  access | CL_MEM_USE_HOST_PTR, bytes,
                                  reinterpret_cast<void*>(address));
  };
  const cl::Memory target = wrap(CL_MEM_READ_WRITE, first, size);
  const cl::Memory source =
      one_buffer ? nullptr : wrap(CL_MEM_READ_ONLY, job.source.offset, span_bytes(job.source));
  job.source.buffer = one_buffer ? target.get() : source.get();
  job.source.offset = one_buffer ? job.source.offset - first : 0;
  job.target.buffer = target.get();
  job.target.offset -= first;

  const auto staging = kernels.staging_queues.borrow();
  launch(staging->queue(), kernels, job);
  // Only a mapping guarantees that the host sees the result.
  cl_int status = CL_SUCCESS;
  void* mapped =
      clEnqueueMapBuffer(staging->queue(), target.get(), CL_TRUE, CL_MAP_READ, job.target.offset,
                         span_bytes(job.target), 0, nullptr, nullptr, &status);
  cl::check(status, "clEnqueueMapBuffer");
  cl::check(clEnqueueUnmapMemObject(staging->queue(), target.get(), mapped, 0, nullptr, nullptr),
            "clEnqueueUnmapMemObject");
  return true;
}

void copy_rows(std::byte* to, std::size_t to_step, const std::byte* from, std::size_t from_step,
               const Block& block) {
  if (block.is_contiguous()) {
    std::memcpy(to, from, block.rows * block.row_bytes);
    return;
  }
  for (std::size_t row = 0; row < block.rows; ++row) {
    std::memcpy(to + row * to_step, from + row * from_step, block.row_bytes);
  }
}

// Enqueues a copy between pinned memory and a tile's buffer. `linear` and `rectangular` are the two
// OpenCL calls for one direction.
template <class Linear, class Rectangular>
void transfer(Linear linear, Rectangular rectangular, cl_command_queue queue, cl_mem tile,
              std::byte* whole, const Block& block, cl_event* done = nullptr) {
  std::byte* host = whole + block.whole_offset;
  const std::array<std::size_t, 3> origin = {block.tile_offset % block.tile_step,
                                             block.tile_offset / block.tile_step, 0};
  const std::array<std::size_t, 3> zero = {};
  const std::array<std::size_t, 3> region = {block.row_bytes, block.rows, 1};
  cl::check(block.is_contiguous()
                ? linear(queue, tile, CL_FALSE, block.tile_offset, block.rows * block.row_bytes,
                         host, 0, nullptr, done)
                : rectangular(queue, tile, CL_FALSE, origin.data(), zero.data(), region.data(),
                              block.tile_step, 0, block.whole_step, 0, host, 0, nullptr, done),
            "a transfer between pinned memory and the device");
}

// Moves one call's tiles through the device. Each thread takes the next tile that is left.
class Pipeline {
 public:
  Pipeline(DeviceKernels& kernels, const Job& job, std::size_t tile_bytes)
      : kernels_(kernels),
        tile_bytes_(tile_bytes),
        tiling_(job, tile_bytes),
        source_(first_pixel(job.source)),
        target_(first_pixel(job.target)),
        source_is_pinned_(PinnedMemory::holds(kernels.context, source_, span_bytes(job.source))),
        target_is_pinned_(PinnedMemory::holds(kernels.context, target_, span_bytes(job.target))) {}

  void run(std::size_t threads) {
    // With nothing to copy, two queues are enough to keep both directions of the bus busy.
    if (source_is_pinned_ && target_is_pinned_) {
      threads = std::min<std::size_t>(threads, 2);
    }
    // A future's destructor waits, so an exception leaves no thread running.
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(threads, tiling_.count())) {
      helpers.push_back(std::async(std::launch::async, [this] { work(); }));
    }
    work();
    for (std::future<void>& helper : helpers) {
      helper.get();
    }
  }

 private:
  struct InFlight {
    std::vector<Block> target_blocks;
    const StagingQueue::Slot* slot = nullptr;
    cl::Event arrived;
  };

  void work() {
    const auto staging = kernels_.staging_queues.borrow();
    InFlight previous;
    for (std::size_t iteration = 0, index = next_++; index < tiling_.count();
         ++iteration, index = next_++) {
      InFlight current =
          send(staging->queue(), staging->slots(tile_bytes_)[iteration % 2], tiling_.tile(index));
      receive(previous);
      previous = std::move(current);
    }
    receive(previous);
  }

  InFlight send(cl_command_queue queue, const StagingQueue::Slot& slot, Tile tile) {
    Job& job = tile.job;
    job.source.buffer = slot.device_source.get();
    job.target.buffer = slot.device_target.get();
    const auto all_of = [](const Image& image) {
      return std::vector<Block>{{0, image.step, 0, image.step, image.step, image.height}};
    };
    if (!source_is_pinned_) {
      for (const Block& block : tile.source_blocks) {
        copy_rows(slot.pinned_source + block.tile_offset, block.tile_step,
                  source_ + block.whole_offset, block.whole_step, block);
      }
    }
    for (const Block& block : source_is_pinned_ ? tile.source_blocks : all_of(job.source)) {
      transfer(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, queue, job.source.buffer,
               source_is_pinned_ ? source_ : slot.pinned_source, block);
    }
    launch(queue, kernels_, job);
    const std::vector<Block> downloads =
        target_is_pinned_ ? tile.target_blocks : all_of(job.target);
    cl_event last = nullptr;
    for (const Block& block : downloads) {
      transfer(clEnqueueReadBuffer, clEnqueueReadBufferRect, queue, job.target.buffer,
               target_is_pinned_ ? target_ : slot.pinned_target, block,
               &block == &downloads.back() ? &last : nullptr);
    }
    InFlight flight = {std::move(tile.target_blocks), &slot, cl::Event(last)};
    cl::check(clFlush(queue), "clFlush");
    return flight;
  }

  void receive(const InFlight& flight) const {
    cl_event arrived = flight.arrived.get();
    if (arrived == nullptr) {
      return;
    }
    cl::check(clWaitForEvents(1, &arrived), "clWaitForEvents");
    if (!target_is_pinned_) {
      for (const Block& block : flight.target_blocks) {
        copy_rows(target_ + block.whole_offset, block.whole_step,
                  flight.slot->pinned_target + block.tile_offset, block.tile_step, block);
      }
    }
  }

  DeviceKernels& kernels_;
  std::size_t tile_bytes_;
  Tiling tiling_;
  std::byte* source_;
  std::byte* target_;
  bool source_is_pinned_;
  bool target_is_pinned_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

void convert_host(cl_command_queue queue, Code code, const ConstHostImage& source,
                  const HostImage& target, const HostOptions& options) {
  const auto kernels = kernels_for(queue);
  const Job job = checked_job(code, source, target);
  if (options.tile_bytes != 0 && options.tile_bytes < Tiling::fewest_bytes) {
    throw ArgumentError("options.tile_bytes", std::to_string(options.tile_bytes) +
                                                  " is less than " +
                                                  std::to_string(Tiling::fewest_bytes));
  }
  if (job.is_empty() || (kernels->shares_host_memory && !options.always_copy &&
                         convert_without_copy(*kernels, job))) {
    return;
  }
  // A staging queue pins four tiles as one buffer, which must not exceed the device's limit.
  const std::size_t tile_bytes = std::min<std::size_t>(
      options.tile_bytes != 0 ? options.tile_bytes : usual_tile_bytes, kernels->largest_buffer / 4);
  const std::size_t cores = std::thread::hardware_concurrency();
  Pipeline(*kernels, job, tile_bytes)
      .run(options.threads != 0 ? options.threads : std::min(cores, usual_threads));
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
