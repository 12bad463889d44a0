#include "color/partition.hpp"

#include <algorithm>
#include <cstdint>

#include "color/arguments.hpp"
#include "runtime/fitting.hpp"

namespace clvet::color {
namespace {

// See tuning::Space::version.
constexpr int kernel_version = 1;

tuning::Space space_for(const DeviceKernels& kernels, const GroupLimits& limits, int sample_bytes,
                        const TunedKernel& kernel) {
  if (kernels.has_vector_units) {
    return {
        .knobs = {{"TILE_WIDTH", {2048, 4096, 8192, 16384}}, {"TILE_HEIGHT", {4, 8, 16, 32, 64}}},
        .shipped = {{"TILE_WIDTH", 8192}, {"TILE_HEIGHT", 16}},
        .version = kernel_version};
  }
  // A CPU that runs the GPU's kernel spends time on every idle work-item, so its groups are small.
  const int tile_width = kernels.runs_on_cpu ? 64 : kernel.tile_width;
  const int fewest_rows = kernel.fewest_rows;
  tuning::Space space = {
      .knobs = {{"TILE_WIDTH", {128, 256, 512, 1024, 2048}}, {"TILE_HEIGHT", {1, 2, 4, 8}}},
      .shipped = {{"TILE_WIDTH", tile_width},
                  {"TILE_HEIGHT", kernel.tile_rows != 0 ? kernel.tile_rows : 4 / sample_bytes}},
      .fits =
          [limits, sample_bytes, fewest_rows](const tuning::Choice& choice) {
            const std::size_t width = choice.at("TILE_WIDTH");
            const int height = choice.at("TILE_HEIGHT");
            constexpr std::size_t most_channels = 4;
            return width / 4 <= limits.items && height >= fewest_rows &&
                   width * height * sample_bytes * most_channels <= limits.local_bytes;
          },
      .version = kernel_version};
  for (int& width = space.shipped.at("TILE_WIDTH"); width > 4 && !space.fits(space.shipped);) {
    width /= 2;
  }
  return space;
}

}  // namespace

cl::Grid Partition::grid(std::size_t width, std::size_t height) const {
  return {{cl::divide_up(width, tile[0]) * group, cl::divide_up(height, tile[1])}, {group, 1}};
}

Partition partition_for(DeviceKernels& kernels, const GroupLimits& limits,
                        const TunedKernel& kernel) {
  const auto bytes = static_cast<int>(sample_bytes(kernel.depth));
  const std::string name =
      "color/" + kernel.name + "/" + std::to_string(8 * bytes) + (bytes == 4 ? "f" : "u");
  const tuning::Choice& choice =
      kernels.tuning
          .use({name, name_of_limits(kernels, limits)}, {kernel.width, kernel.height},
               [&] { return space_for(kernels, limits, bytes, kernel); })
          .choice;
  const std::size_t width = choice.at("TILE_WIDTH");
  const std::size_t height = choice.at("TILE_HEIGHT");
  return kernels.has_vector_units
             ? Partition{.lanes = 16, .group = 1, .tile = {width, height}}
             : Partition{.lanes = 4, .group = width / 4, .tile = {width, height}};
}

void define(std::string& options, const char* name, std::size_t value) {
  options.append(" -D").append(name).append("=").append(std::to_string(value));
}

std::string common_options(const DeviceKernels& kernels, const Partition& partition,
                           const ProgramShape& shape) {
  // No warnings: x86 compilers print one for each wide vector that a function takes.
  std::string options = "-w";
  define(options, "SAMPLE_BYTES", sample_bytes(shape.depth));
  define(options, "SOURCE_CHANNELS", shape.source_channels);
  define(options, "TARGET_CHANNELS", shape.target_channels);
  define(options, "OFFSET_BITS", kernels.has_64_bit_integers ? 64 : 32);
  define(options, "LANES", partition.lanes);
  define(options, "TILE_WIDTH", partition.tile[0]);
  define(options, "TILE_HEIGHT", partition.tile[1]);
  define(options, "EXCEEDS_CACHE",
         kernels.has_vector_units && shape.bytes_moved > kernels.cache_bytes ? 1 : 0);
  define(options, "NVIDIA_MAJOR", kernels.nvidia_major);
  // A GPU builds fast and is slowed by run-time tests of the options, so it gets a program for each
  // set. On a CPU the tests cost little and builds are slow, so the options stay an argument.
  if (!kernels.runs_on_cpu) {
    define(options, "KNOWN_OPTIONS", shape.options);
  }
  return options;
}

void require_offsets_fit(const DeviceKernels& kernels, const Image& image,
                         const std::string& name) {
  const std::size_t end = image.offset + span_bytes(image);
  if (!kernels.has_64_bit_integers && end > UINT32_MAX) {
    throw ArgumentError(name,
                        "it ends at byte " + std::to_string(end) +
                            ", but the device has no 64-bit integers, and so a limit of 4 GiB");
  }
}

}  // namespace clvet::color
