// Moves the tiles of one call on host memory through the device.
#pragma once

#include <functional>

#include "color/tiling.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

// Each has a queue of its own, so that uploads, kernels and downloads overlap.
constexpr std::size_t tiles_in_flight = 4;

struct TileWork {
  Transfer upload;
  Transfer download;
  // Enqueues the conversion between the tile's two buffers.
  std::function<void(cl_command_queue queue, cl_mem source, cl_mem target)> launch;
};

struct PipelinePlan {
  std::size_t tiles;
  std::function<TileWork(std::size_t index)> tile;
  std::size_t tile_bytes;
  std::size_t threads;  // that copy, the caller's included
  bool source_is_pinned;
  bool target_is_pinned;
};

// Returns when the target is complete.
void run_pipeline(DeviceKernels& kernels, const PipelinePlan& plan);

}  // namespace clvet::color
