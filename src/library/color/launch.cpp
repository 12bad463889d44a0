#include "color/launch.hpp"

#include <algorithm>
#include <cstdint>

#include "runtime/fitting.hpp"

namespace clvet::color {
namespace {

// clang-format off
constexpr char source_text[] =
#include "color/prelude.cl.inc"
#include "color/load_store_cpu.cl.inc"
#include "color/load_store_gpu.cl.inc"
#include "color/layouts.cl.inc"
#include "color/linear.cl.inc"
#include "color/hue.cl.inc"
#include "color/cie.cl.inc"
#include "color/tiles.cl.inc"
    ;
// clang-format on

// See tuning::Space::version.
constexpr int kernel_version = 1;

const Source& source() {
  // Never destroyed, since another thread may still be in a call when the process exits.
  static const auto* const text = new Source(source_text);
  return *text;
}

std::size_t sample_bytes(const Job& job) {
  return pixel_bytes(job.source) / job.source.channels;
}

// How the picture is divided among work-groups and work-items; see tiles.cl.
struct Partition {
  std::size_t lanes;
  std::size_t group;
  std::array<std::size_t, 2> tile;
};

tuning::Space space_for(const DeviceKernels& kernels, const GroupLimits& limits, int sample_bytes) {
  if (kernels.has_vector_units) {
    return {
        .knobs = {{"TILE_WIDTH", {2048, 4096, 8192, 16384}}, {"TILE_HEIGHT", {4, 8, 16, 32, 64}}},
        .shipped = {{"TILE_WIDTH", 8192}, {"TILE_HEIGHT", 16}},
        .version = kernel_version};
  }
  // A CPU that runs the GPU's kernel spends time on every idle work-item, so its groups are small.
  const int group = kernels.runs_on_cpu ? 16 : 128;
  tuning::Space space = {
      .knobs = {{"TILE_WIDTH", {128, 256, 512, 1024, 2048}}, {"TILE_HEIGHT", {1, 2, 4, 8}}},
      .shipped = {{"TILE_WIDTH", 4 * group}, {"TILE_HEIGHT", 4 / sample_bytes}},
      .fits =
          [limits, sample_bytes](const tuning::Choice& choice) {
            const std::size_t width = choice.at("TILE_WIDTH");
            constexpr std::size_t most_channels = 4;
            return width / 4 <= limits.items &&
                   width * choice.at("TILE_HEIGHT") * sample_bytes * most_channels <=
                       limits.local_bytes;
          },
      .version = kernel_version};
  for (int& width = space.shipped.at("TILE_WIDTH"); width > 4 && !space.fits(space.shipped);) {
    width /= 2;
  }
  return space;
}

Partition partition_for(DeviceKernels& kernels, const GroupLimits& limits, const Job& job) {
  const auto bytes = static_cast<int>(sample_bytes(job));
  const std::string name = "color/" + std::to_string(static_cast<int>(job.conversion.code)) + "/" +
                           std::to_string(8 * bytes) + (bytes == 4 ? "f" : "u");
  const tuning::Choice& choice =
      kernels.tuning
          .use({name, name_of_limits(kernels, limits)}, {job.width, job.height},
               [&] { return space_for(kernels, limits, bytes); })
          .choice;
  const std::size_t width = choice.at("TILE_WIDTH");
  const std::size_t height = choice.at("TILE_HEIGHT");
  return kernels.has_vector_units
             ? Partition{.lanes = 16, .group = 1, .tile = {width, height}}
             : Partition{.lanes = 4, .group = width / 4, .tile = {width, height}};
}

std::string build_options(const DeviceKernels& kernels, const Job& job,
                          const Partition& partition) {
  const Family& family = job.conversion.family;
  // No warnings: x86 compilers print one for each wide vector that a function takes.
  std::string options = std::string("-w -DFORMULA=") + family.formula;
  const auto define = [&](const char* name, auto value) {
    options.append(" -D").append(name).append("=");
    options.append(std::to_string(static_cast<std::size_t>(value)));
  };
  define("SAMPLE_BYTES", sample_bytes(job));
  define("SOURCE_CHANNELS", job.source.channels);
  define("TARGET_CHANNELS", job.target.channels);
  define("SOURCE_LAYOUT", family.source.layout);
  define("TARGET_LAYOUT", family.target.layout);
  define("OFFSET_BITS", kernels.has_64_bit_integers ? 64 : 32);
  define("LANES", partition.lanes);
  define("TILE_WIDTH", partition.tile[0]);
  define("TILE_HEIGHT", partition.tile[1]);
  define("EXCEEDS_CACHE",
         kernels.has_vector_units && job.source.buffer != job.target.buffer &&
             job.height * (row_bytes(job.source) + row_bytes(job.target)) > kernels.cache_bytes);
  // A GPU builds fast and is slowed by run-time tests of the options, so it gets a program for each
  // set. On a CPU the tests cost little and builds are slow, so the options stay an argument.
  if (!kernels.runs_on_cpu) {
    define("KNOWN_OPTIONS", job.conversion.options);
  }
  return options;
}

struct Rows {
  std::size_t width;
  std::size_t height;
  std::size_t last_width;
  std::size_t source_step;
  std::size_t target_step;
};

// An image with no gaps between its rows is treated as rows of one tile's width. Those are all as
// well aligned as the first, and only the last is partial.
Rows rows_of(const Job& job, const Partition& partition) {
  const std::size_t pixels = job.width * job.height;
  const std::size_t width = partition.tile[0];
  const std::size_t height = cl::divide_up(pixels, width);
  if (!job.conversion.family.ignores_rows() || job.source.step != row_bytes(job.source) ||
      job.target.step != row_bytes(job.target) || height > INT32_MAX) {
    return {job.width, job.height, job.width, job.source.step, job.target.step};
  }
  return {width, height, pixels - (height - 1) * width, width * pixel_bytes(job.source),
          width * pixel_bytes(job.target)};
}

void require_32_bit_offsets(const Image& image, const char* name) {
  if (const std::size_t end = image.offset + span_bytes(image); end > UINT32_MAX) {
    throw ArgumentError(name,
                        "it ends at byte " + std::to_string(end) +
                            ", but the device has no 64-bit integers, and so a limit of 4 GiB");
  }
}

void launch_within(const GroupLimits& limits, cl_command_queue queue, DeviceKernels& kernels,
                   const Job& job, const Events& events) {
  const Partition partition = partition_for(kernels, limits, job);
  const Rows rows = rows_of(job, partition);
  const std::string options = build_options(kernels, job, partition);
  BuiltKernel& kernel = kernels.programs.kernel(source(), options, "convert_color");
  require_fit(kernels, kernel, partition.group, limits);
  KernelCall call;
  call.begin(kernel, {{cl::divide_up(rows.width, partition.tile[0]) * partition.group,
                       cl::divide_up(rows.height, partition.tile[1])},
                      {partition.group, 1}});
  for (const auto& [image, step] :
       {std::pair(&job.source, rows.source_step), std::pair(&job.target, rows.target_step)}) {
    call.add(image->buffer);
    for (const std::size_t bytes : {image->offset, step}) {
      kernels.has_64_bit_integers ? call.add(cl_ulong{bytes})
                                  : call.add(static_cast<cl_uint>(bytes));
    }
  }
  for (const std::size_t count : {rows.width, rows.height, rows.last_width}) {
    call.add(static_cast<cl_uint>(count));
  }
  call.add(job.conversion.options);
  call.enqueue(queue, events);
}

}  // namespace

void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job, const Events& events) {
  if (!kernels.has_64_bit_integers) {
    require_32_bit_offsets(job.source, "source");
    require_32_bit_offsets(job.target, "target");
  }
  const auto step = [&](const GroupLimits& limits) {
    launch_within(limits, queue, kernels, job, events);
  };
  fit(kernels, std::cref(step));
}

}  // namespace clvet::color
