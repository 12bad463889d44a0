#include "color/pipeline.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/copy_queue.hpp"

namespace clvet::color {
namespace {

std::byte* host_address(const Block& block) {
  return reinterpret_cast<std::byte*>(block.whole_offset);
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

// The caller's thread makes every OpenCL call: on NVIDIA's driver, threads that share them slow one
// another by more than they gain. Helpers only copy. A tile passes through these steps, and several
// tiles are at different steps at once:
//
//   fill      its source is copied into its slot's pinned memory
//   send      its upload, its kernel and its download are enqueued
//   receive   once it has arrived, its target is copied out of the pinned memory
class Pipeline {
 public:
  Pipeline(DeviceKernels& kernels, const PipelinePlan& plan) : plan_(plan) {
    while (queues_.size() < std::min(plan.tiles, tiles_in_flight)) {
      queues_.push_back(kernels.staging_queues.borrow());
    }
  }

  void run() {
    for (std::size_t index = 0; index < stages_.size(); ++index) {
      fill(index);
    }
    for (std::size_t sent = 0, received = 0; received < plan_.tiles; ++received) {
      for (; sent < std::min(received + tiles_in_flight, plan_.tiles); ++sent) {
        send(sent);
      }
      receive(received);
      fill(received + stages_.size());
    }
    for (const Stage& stage : stages_) {
      copies_.finish(stage.copies);
    }
  }

  CopyQueue& copies() { return copies_; }

 private:
  // Every so many tiles share one of these, and its slot.
  struct Stage {
    TileWork tile;
    cl::Event arrived;
    CopyQueue::Pending copies = 0;  // into the slot for this tile, and out of it for the one before
  };

  Stage& stage_of(std::size_t index) { return stages_[index % stages_.size()]; }
  StagingQueue& queue_of(std::size_t index) { return *queues_[index % tiles_in_flight]; }
  const StagingQueue::Slot& slot_of(std::size_t index) {
    return queue_of(index).slots(plan_.tile_bytes)[index / tiles_in_flight % 2];
  }

  void fill(std::size_t index) {
    if (index >= plan_.tiles) {
      return;
    }
    Stage& stage = stage_of(index);
    stage.tile = plan_.tile(index);
    Transfer& upload = stage.tile.upload;
    if (!plan_.source_is_pinned) {
      std::byte* pinned = slot_of(index).pinned_source;
      for (const Block& block : upload.blocks) {
        copies_.push({pinned + block.tile_offset, block.tile_step, host_address(block),
                      block.whole_step, block.row_bytes, block.rows},
                     stage.copies);
      }
      upload.blocks = staged(pinned, upload.bytes);
    }
  }

  void send(std::size_t index) {
    Stage& stage = stage_of(index);
    const StagingQueue::Slot& slot = slot_of(index);
    cl_command_queue queue = queue_of(index).queue();
    copies_.finish(stage.copies);
    for (const Block& block : stage.tile.upload.blocks) {
      transfer(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, queue, slot.device_source.get(),
               block);
    }
    stage.tile.launch(queue, slot.device_source.get(), slot.device_target.get());
    const Transfer& download = stage.tile.download;
    const std::vector<Block> blocks =
        plan_.target_is_pinned ? download.blocks : staged(slot.pinned_target, download.bytes);
    cl_event last = nullptr;
    for (const Block& block : blocks) {
      transfer(clEnqueueReadBuffer, clEnqueueReadBufferRect, queue, slot.device_target.get(), block,
               &block == &blocks.back() ? &last : nullptr);
    }
    stage.arrived.reset(last);
    cl::check(clFlush(queue), "clFlush");
  }

  void receive(std::size_t index) {
    Stage& stage = stage_of(index);
    cl_event arrived = stage.arrived.get();
    cl::check(clWaitForEvents(1, &arrived), "clWaitForEvents");
    if (!plan_.target_is_pinned) {
      for (const Block& block : stage.tile.download.blocks) {
        copies_.push({host_address(block), block.whole_step,
                      slot_of(index).pinned_target + block.tile_offset, block.tile_step,
                      block.row_bytes, block.rows},
                     stage.copies);
      }
    }
  }

  const PipelinePlan& plan_;
  std::vector<StagingPool::Lease> queues_;
  std::array<Stage, 2 * tiles_in_flight> stages_;
  CopyQueue copies_;
};

}  // namespace

void run_pipeline(DeviceKernels& kernels, const PipelinePlan& plan) {
  Pipeline pipeline(kernels, plan);
  const HelperThreads::Task helpers(
      kernels.helper_threads, plan.threads - 1, [&] { pipeline.copies().help(); },
      [&] { pipeline.copies().close(); });
  pipeline.run();
}

}  // namespace clvet::color
