#include "kernels/color/launch.hpp"

#include <algorithm>
#include <cstdint>

namespace clvet::color {
namespace {

// clang-format off
constexpr char source_text[] =
#include "color/prelude.cl.inc"
#include "color/runs_cpu.cl.inc"
#include "color/runs_gpu.cl.inc"
#include "color/layouts.cl.inc"
#include "color/linear.cl.inc"
#include "color/hue.cl.inc"
#include "color/cie.cl.inc"
#include "color/tiles.cl.inc"
    ;
// clang-format on

std::size_t sample_bytes(const Job& job) {
  return pixel_bytes(job.source) / job.source.channels;
}

// How the picture is shared out; see tiles.cl.
struct Shape {
  std::size_t lanes;
  std::size_t group;
  std::array<std::size_t, 2> tile;
};

tuning::Space space_for(const DeviceKernels& kernels, int sample_bytes) {
  if (kernels.has_vector_units) {
    return {{{"TILE_WIDTH", {2048, 4096, 8192, 16384}}, {"TILE_HEIGHT", {4, 8, 16, 32, 64}}},
            {{"TILE_WIDTH", 8192}, {"TILE_HEIGHT", 16}}};
  }
  // A CPU that plays a GPU pays for every idle work-item.
  const auto group = std::min<std::size_t>(kernels.runs_on_cpu ? 16 : 128, kernels.largest_group);
  return {{{"TILE_WIDTH", {128, 256, 512, 1024, 2048}}, {"TILE_HEIGHT", {1, 2, 4, 8}}},
          {{"TILE_WIDTH", 4 * static_cast<int>(group)}, {"TILE_HEIGHT", 4 / sample_bytes}},
          [&kernels, sample_bytes](const tuning::Choice& choice) {
            const std::size_t width = choice.at("TILE_WIDTH");
            constexpr std::size_t most_channels = 4;
            return width / 4 <= kernels.largest_group &&
                   width * choice.at("TILE_HEIGHT") * sample_bytes * most_channels <=
                       kernels.local_bytes;
          }};
}

// The mutex must be held.
Shape shape_for(DeviceKernels& kernels, const Job& job) {
  const auto bytes = static_cast<int>(sample_bytes(job));
  const std::string name = "color/" + std::to_string(static_cast<int>(job.recipe.code)) + "/" +
                           std::to_string(8 * bytes) + (bytes == 4 ? "f" : "u");
  const tuning::Choice& choice =
      kernels.tuning.use(name, [&] { return space_for(kernels, bytes); }).choice;
  const std::size_t width = choice.at("TILE_WIDTH");
  const std::size_t height = choice.at("TILE_HEIGHT");
  return kernels.has_vector_units ? Shape{16, 1, {width, height}}
                                  : Shape{4, width / 4, {width, height}};
}

std::string build_options(const DeviceKernels& kernels, const Job& job, const Shape& shape) {
  const Family& family = job.recipe.family;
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
  define("LANES", shape.lanes);
  define("TILE_WIDTH", shape.tile[0]);
  define("TILE_HEIGHT", shape.tile[1]);
  define("EXCEEDS_CACHE",
         kernels.has_vector_units && job.source.buffer != job.target.buffer &&
             job.height * (row_bytes(job.source) + row_bytes(job.target)) > kernels.cache_bytes);
  // A GPU has no instruction to spare, and compiles fast. On a CPU it is the other way round.
  if (!kernels.runs_on_cpu) {
    define("KNOWN_OPTIONS", job.recipe.options);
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

// Images with no gaps are cut anew into rows of whole tiles, which are as well aligned as the first
// and have only one ragged end.
Rows rows_of(const Job& job, const Shape& shape) {
  const std::size_t pixels = job.width * job.height;
  const std::size_t width = shape.tile[0];
  const std::size_t height = cl::divide_up(pixels, width);
  if (!job.recipe.family.ignores_rows() || job.source.step != row_bytes(job.source) ||
      job.target.step != row_bytes(job.target) || height > INT32_MAX) {
    return {job.width, job.height, job.width, job.source.step, job.target.step};
  }
  return {width, height, pixels - (height - 1) * width, width * pixel_bytes(job.source),
          width * pixel_bytes(job.target)};
}

}  // namespace

void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job, const Events& events) {
  const std::scoped_lock lock(kernels.mutex);
  const Shape shape = shape_for(kernels, job);
  const Rows rows = rows_of(job, shape);
  const std::string options = build_options(kernels, job, shape);
  cl_kernel kernel =
      kernels.cache.kernel({source_text, sizeof source_text - 1}, options, "convert_color");
  cl::set_arguments(kernel, job.source.buffer, cl_ulong{job.source.offset},
                    cl_ulong{rows.source_step}, job.target.buffer, cl_ulong{job.target.offset},
                    cl_ulong{rows.target_step}, static_cast<cl_uint>(rows.width),
                    static_cast<cl_uint>(rows.height), static_cast<cl_uint>(rows.last_width),
                    job.recipe.options);
  cl::enqueue(queue, kernel,
              {{cl::divide_up(rows.width, shape.tile[0]) * shape.group,
                cl::divide_up(rows.height, shape.tile[1])},
               {shape.group, 1}},
              events);
}

}  // namespace clvet::color
