// What the launchers of the colour kernels share: the size of a work-group's tile, and the build
// options of prelude.cl.
#pragma once

#include <array>
#include <string>

#include "clvet/color.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet::color {

// How the picture is divided among work-groups and work-items; see tiles.cl.
struct Partition {
  std::size_t lanes;
  std::size_t group;
  std::array<std::size_t, 2> tile;

  cl::Grid grid(std::size_t width, std::size_t height) const;
};

struct TunedKernel {
  std::string name;  // in a tuning file it is "color/NAME/DEPTH"
  Depth depth;
  std::size_t width;
  std::size_t height;
  int fewest_rows = 1;  // of a tile
  // The shipped tile of a GPU. With 0 rows, a work-item takes 16 bytes of each channel.
  int tile_width = 512;
  int tile_rows = 0;
};

Partition partition_for(DeviceKernels& kernels, const GroupLimits& limits,
                        const TunedKernel& kernel);

struct ProgramShape {
  Depth depth;
  std::size_t source_channels;
  std::size_t target_channels;
  std::size_t bytes_moved;  // 0 if the stores must stay in a CPU's cache
  cl_uint options;          // the kernel's argument
};

std::string common_options(const DeviceKernels& kernels, const Partition& partition,
                           const ProgramShape& shape);
void define(std::string& options, const char* name, std::size_t value);

// Throws ArgumentError if the device has no 64-bit integers, and the image needs them.
void require_offsets_fit(const DeviceKernels& kernels, const Image& image, const std::string& name);

}  // namespace clvet::color
