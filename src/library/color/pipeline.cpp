#include "color/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace clvet::color {
namespace {

std::byte* host_address(const Block& block) {
  return reinterpret_cast<std::byte*>(block.whole_offset);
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
              const Block& block, cl_event* done = nullptr) {
  std::byte* host = host_address(block);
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

// One side of a tile, whole, in a slot's pinned memory.
std::vector<Block> staged(const std::byte* pinned, std::size_t bytes) {
  return {{reinterpret_cast<std::uintptr_t>(pinned), bytes, 0, bytes, bytes, 1}};
}

// Each thread takes the next tile that is left.
class Pipeline {
 public:
  Pipeline(DeviceKernels& kernels, const PipelinePlan& plan) : kernels_(kernels), plan_(plan) {}

  void work() {
    std::size_t index = next_++;
    if (index >= plan_.tiles) {
      return;
    }
    const auto staging = kernels_.staging_queues.borrow();
    InFlight previous;
    for (std::size_t iteration = 0; index < plan_.tiles; ++iteration, index = next_++) {
      InFlight current = send(staging->queue(), staging->slots(plan_.tile_bytes)[iteration % 2],
                              plan_.tile(index));
      receive(previous);
      previous = std::move(current);
    }
    receive(previous);
  }

 private:
  struct InFlight {
    std::vector<Block> target_blocks;
    const StagingQueue::Slot* slot = nullptr;
    cl::Event arrived;
  };

  InFlight send(cl_command_queue queue, const StagingQueue::Slot& slot, TileWork tile) const {
    if (!plan_.source_is_pinned) {
      for (const Block& block : tile.upload.blocks) {
        copy_rows(slot.pinned_source + block.tile_offset, block.tile_step, host_address(block),
                  block.whole_step, block);
      }
      tile.upload.blocks = staged(slot.pinned_source, tile.upload.bytes);
    }
    for (const Block& block : tile.upload.blocks) {
      transfer(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, queue, slot.device_source.get(),
               block);
    }
    tile.launch(queue, slot.device_source.get(), slot.device_target.get());
    const std::vector<Block> downloads = plan_.target_is_pinned
                                             ? tile.download.blocks
                                             : staged(slot.pinned_target, tile.download.bytes);
    cl_event last = nullptr;
    for (const Block& block : downloads) {
      transfer(clEnqueueReadBuffer, clEnqueueReadBufferRect, queue, slot.device_target.get(), block,
               &block == &downloads.back() ? &last : nullptr);
    }
    InFlight flight = {std::move(tile.download.blocks), &slot, cl::Event(last)};
    cl::check(clFlush(queue), "clFlush");
    return flight;
  }

  void receive(const InFlight& flight) const {
    cl_event arrived = flight.arrived.get();
    if (arrived == nullptr) {
      return;
    }
    cl::check(clWaitForEvents(1, &arrived), "clWaitForEvents");
    if (!plan_.target_is_pinned) {
      for (const Block& block : flight.target_blocks) {
        copy_rows(host_address(block), block.whole_step,
                  flight.slot->pinned_target + block.tile_offset, block.tile_step, block);
      }
    }
  }

  DeviceKernels& kernels_;
  const PipelinePlan& plan_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

void run_pipeline(DeviceKernels& kernels, const PipelinePlan& plan) {
  Pipeline pipeline(kernels, plan);
  kernels.helper_threads.share(std::min(plan.threads, plan.tiles) - 1, [&] { pipeline.work(); });
}

}  // namespace clvet::color
