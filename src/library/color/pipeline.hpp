// Moves the tiles of one call on host memory through the device.
#pragma once

#include <functional>

#include "color/tiling.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

struct TileWork {
  Transfer upload;
  Transfer download;
  // Enqueues the conversion between the tile's two buffers.
  std::function<void(cl_command_queue queue, cl_mem source, cl_mem target)> launch;
};

struct PipelinePlan {
  std::size_t tiles;
  std::function<TileWork(std::size_t index)> tile;  // is called from several threads
  std::size_t tile_bytes;
  std::size_t threads;  // the most, the caller's included
  bool source_is_pinned;
  bool target_is_pinned;
};

// Returns when the target is complete.
void run_pipeline(DeviceKernels& kernels, const PipelinePlan& plan);

}  // namespace clvet::color
