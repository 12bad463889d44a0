#include "color/launch.hpp"

#include <algorithm>
#include <cstdint>

#include "color/lab_table.hpp"
#include "color/partition.hpp"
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
#include "color/vng.cl.inc"
#include "color/tiles.cl.inc"
#include "color/codes.cl.inc"
    ;
// clang-format on

const Source& source() {
  // Never destroyed, since another thread may still be in a call when the process exits.
  static const auto* const text = new Source(source_text);
  return *text;
}

Table table_for(const DeviceKernels& kernels, const GroupLimits& limits, const Job& job) {
  const Table table = job.conversion.family.table;
  const bool light_pays = !kernels.has_vector_units && job.source.depth == Depth::u8 &&
                          (job.conversion.options & linear_light) == 0 &&
                          limits.local_bytes >= 16384;
  return table == Table::light && !light_pays ? Table::none : table;
}

std::string build_options(const DeviceKernels& kernels, const Job& job, const Partition& partition,
                          Table table) {
  const Family& family = job.conversion.family;
  const bool in_place = job.source.buffer == job.target.buffer;
  std::string options = common_options(
      kernels, partition,
      {.depth = job.source.depth,
       .source_channels = job.source.channels,
       .target_channels = job.target.channels,
       .bytes_moved = in_place ? 0 : job.height * (row_bytes(job.source) + row_bytes(job.target)),
       .options = job.conversion.options});
  options.append(" -DFORMULA=").append(family.formula);
  define(options, "SOURCE_LAYOUT", static_cast<std::size_t>(family.source.layout));
  define(options, "TARGET_LAYOUT", static_cast<std::size_t>(family.target.layout));
  define(options, "TABLE", static_cast<std::size_t>(table));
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

void launch_within(const GroupLimits& limits, cl_command_queue queue, DeviceKernels& kernels,
                   const Job& job, const Events& events) {
  const Partition partition = partition_for(kernels, limits,
                                            {std::to_string(static_cast<int>(job.conversion.code)),
                                             job.source.depth, job.width, job.height});
  const Rows rows = rows_of(job, partition);
  const Table table = table_for(kernels, limits, job);
  const std::string options = build_options(kernels, job, partition, table);
  BuiltKernel& kernel = kernels.programs.kernel(source(), options, "convert_color");
  require_fit(kernels, kernel, partition.group, limits);
  KernelCall call;
  call.begin(kernel, partition.grid(rows.width, rows.height));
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
  if (table == Table::opencv_lab) {
    call.add(lab_table(kernels));
  }
  call.add(job.conversion.options);
  call.enqueue(queue, events);
}

}  // namespace

void launch(cl_command_queue queue, DeviceKernels& kernels, const Job& job, const Events& events) {
  require_offsets_fit(kernels, job.source, "source");
  require_offsets_fit(kernels, job.target, "target");
  const auto step = [&](const GroupLimits& limits) {
    launch_within(limits, queue, kernels, job, events);
  };
  fit(kernels, std::cref(step));
}

}  // namespace clvet::color
