// Launches the kernels for video frames.
#include <algorithm>
#include <cmath>
#include <utility>

#include "color/launch.hpp"
#include "color/partition.hpp"
#include "runtime/fitting.hpp"

namespace clvet::color {
namespace {

// clang-format off
constexpr char shared_text[] =
#include "color/prelude.cl.inc"
#include "color/load_store_cpu.cl.inc"
#include "color/load_store_gpu.cl.inc"
#include "color/frame_planes.cl.inc"
    ;
constexpr char to_rgb_text[] =
#include "color/tiles.cl.inc"
#include "color/frame_to_rgb.cl.inc"
    ;
constexpr char from_rgb_text[] =
#include "color/rgb_to_frame.cl.inc"
    ;
// clang-format on

const Source& frame_source(bool to_rgb) {
  // Never destroyed, since another thread may still be in a call when the process exits.
  static const auto* const texts = new std::array{Source(std::string(shared_text) + from_rgb_text),
                                                  Source(std::string(shared_text) + to_rgb_text)};
  return texts->at(to_rgb ? 1 : 0);
}

// frame_planes.cl has the same numbers.
enum FrameOption : cl_uint {
  sited_left = 1,
  sited_top = 2,
  sited_bottom = 4,
  is_scaled = 8,
  v_comes_first = 16
};

// frame_planes.cl has the same two structs.
struct Coefficients {
  std::array<std::array<float, 3>, 3> weights;
  std::array<float, 3> bias;
  float luma_zero;
  float chroma_zero;
  std::array<float, 3> low;
  std::array<float, 3> high;
};

template <class Offset>
struct FrameArguments {
  std::array<Offset, 6> offsets;
  std::array<Offset, 6> pitches;
  Coefficients coefficients;
};

using Row = std::array<double, 3>;

// The code of a component whose value is 0, and the codes from there to a value of 1.
struct Quantization {
  Row zero;
  Row span;
};

Quantization quantization_of(const FrameJob& job) {
  const double step = 1 << (job.yuv().format->bits - 8);
  const double peak = 256 * step - 1;
  return job.options.range == Range::full
             ? Quantization{{0, 128 * step, 128 * step}, {peak, peak, peak}}
             : Quantization{{16 * step, 128 * step, 128 * step},
                            {219 * step, 224 * step, 224 * step}};
}

// The weights of red, green and blue in luma.
Row luma_weights(Matrix matrix) {
  constexpr std::array<Row, 3> weights = {
      {{0.2126, 0.7152, 0.0722}, {0.299, 0.587, 0.114}, {0.2627, 0.6780, 0.0593}}};
  return weights.at(static_cast<std::size_t>(matrix));
}

double white_of(const FrameJob& job) {
  constexpr Row whites = {255, 65535, 1};
  return whites.at(static_cast<std::size_t>(job.rgb().planes.front().depth));
}

// Which of R, G and B, or of Y, U and V, has this place in memory.
std::size_t component_at(const FrameSide& side, std::size_t place) {
  if (!side.format->is_reversed) {
    return place;
  }
  return side.format->is_rgb() ? 2 - place : (3 - place) % 3;
}

// To RGB, the kernel's V is the chroma on which the target's first channel depends. This says
// whether it comes before the other in memory.
bool is_v_first(const FrameJob& job) {
  return job.is_to_rgb() && job.source.format->is_reversed != job.target.format->is_reversed;
}

Coefficients coefficients_to_rgb(const FrameJob& job) {
  const auto [red, green, blue] = luma_weights(job.options.matrix);
  const std::array<Row, 3> matrix = {
      {{1, 0, 2 * (1 - red)},
       {1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green},
       {1, 2 * (1 - blue), 0}}};
  const Quantization codes = quantization_of(job);
  const double white = white_of(job);
  const bool is_float = job.target.planes.front().depth == Depth::f32;
  // For floats the kernel subtracts each zero first, so that gray stays exactly gray. Interpolation
  // subtracts that of the chroma at no cost.
  const double chroma_zero = is_float || job.reads_neighbours() ? codes.zero[1] : 0;
  const Row subtracted = {is_float ? codes.zero[0] : 0, chroma_zero, chroma_zero};
  Coefficients result = {.luma_zero = static_cast<float>(subtracted[0]),
                         .chroma_zero = static_cast<float>(subtracted[1])};
  for (std::size_t out = 0; out < 3; ++out) {
    const double scale = white * job.options.scale[out];
    const double black = job.options.offset[out];
    double bias = black;
    for (std::size_t in = 0; in < 3; ++in) {
      const std::size_t component = job.target.format->is_reversed ? (3 - in) % 3 : in;
      const double weight = matrix[component_at(job.target, out)][component];
      result.weights[out][in] = static_cast<float>(scale * weight / codes.span[in]);
      bias -= result.weights[out][in] * (codes.zero[in] - subtracted[in]);
    }
    result.bias[out] = static_cast<float>(bias);
    const auto limit = [&](double value) {
      return static_cast<float>(is_float ? value : std::clamp(value, 0.0, white));
    };
    const bool is_limited = !is_float || job.options.clamp;
    result.low[out] = is_limited ? limit(std::min(black, black + scale)) : -HUGE_VALF;
    result.high[out] = is_limited ? limit(std::max(black, black + scale)) : HUGE_VALF;
  }
  return result;
}

Coefficients coefficients_from_rgb(const FrameJob& job) {
  const auto [red, green, blue] = luma_weights(job.options.matrix);
  const std::array<Row, 3> matrix = {{{red, green, blue},
                                      {-0.5 * red / (1 - blue), -0.5 * green / (1 - blue), 0.5},
                                      {0.5, -0.5 * green / (1 - red), -0.5 * blue / (1 - red)}}};
  const Quantization codes = quantization_of(job);
  Coefficients result = {};
  for (std::size_t out = 0; out < 3; ++out) {
    const Row& row = matrix[component_at(job.target, out)];
    result.weights[out] = {static_cast<float>(row[component_at(job.source, 0)] / row[1]),
                           static_cast<float>(codes.span[out] * row[1] / white_of(job)),
                           static_cast<float>(row[component_at(job.source, 2)] / row[1])};
    result.bias[out] = static_cast<float>(codes.zero[out]);
  }
  result.low.fill(job.options.clamp ? 0 : -HUGE_VALF);
  result.high.fill(job.options.clamp ? 1 : HUGE_VALF);
  return result;
}

// It leaves out what has no effect on this job, since a GPU builds a program for each set.
cl_uint frame_options(const FrameJob& job) {
  // In the order of Siting.
  constexpr std::array<cl_uint, 6> sitings = {
      sited_left, 0, sited_left | sited_top, sited_top, sited_left | sited_bottom, sited_bottom};
  cl_uint options =
      job.reads_neighbours() ? sitings.at(static_cast<std::size_t>(job.options.siting)) : 0;
  if (job.yuv().format->shared_rows == 1) {
    options &= sited_left;
  }
  if (job.is_scaled() && job.target.planes.front().depth == Depth::u8) {
    options |= is_scaled;
  }
  // Where U and V have planes of their own, those are exchanged instead.
  if (is_v_first(job) && job.source.planes.size() < 3) {
    options |= v_comes_first;
  }
  return options;
}

std::string frame_build_options(const DeviceKernels& kernels, const FrameJob& job,
                                const Partition& partition) {
  const FrameFormat& yuv = *job.yuv().format;
  const Image& pixels = job.rgb().planes.front();
  std::size_t bytes_moved = 0;
  for (const FrameSide* side : {&job.source, &job.target}) {
    for (const Image& plane : side->planes) {
      bytes_moved += plane.height * row_bytes(plane);
    }
  }
  std::string options = common_options(kernels, partition,
                                       {.depth = pixels.depth,
                                        .source_channels = pixels.channels,
                                        .target_channels = pixels.channels,
                                        .bytes_moved = job.is_to_rgb() ? bytes_moved : 0,
                                        .options = frame_options(job)});
  define(options, "RGB_PLANES", job.rgb().planes.size());
  define(options, "YUV_PLANES", yuv.planes);
  define(options, "CODE_BYTES", cl::divide_up(yuv.bits, 8));
  define(options, "CODE_SHIFT", yuv.unused_low_bits);
  define(options, "LUMA_BYTE", yuv.is_luma_second ? 1 : 0);
  define(options, "SHARED_COLUMNS", yuv.shared_columns);
  define(options, "SHARED_ROWS", yuv.shared_rows);
  define(options, "INTERPOLATES", job.is_to_rgb() && job.reads_neighbours() ? 1 : 0);
  return options;
}

template <class Offset>
void add_planes(KernelCall& call, const FrameJob& job) {
  FrameArguments<Offset> arguments = {.coefficients = job.is_to_rgb() ? coefficients_to_rgb(job)
                                                                      : coefficients_from_rgb(job)};
  for (std::size_t i = 0; i < 6; ++i) {
    // The kernel does not use the planes that a format lacks, so any buffer will do for them.
    const std::vector<Image>& planes = (i < 3 ? job.yuv() : job.rgb()).planes;
    const std::size_t index = i < 3 && is_v_first(job) ? (3 - i) % 3 : i % 3;
    const Image& plane = planes[std::min(index, planes.size() - 1)];
    call.add(plane.buffer);
    arguments.offsets[i] = static_cast<Offset>(plane.offset);
    arguments.pitches[i] = static_cast<Offset>(plane.step);
  }
  call.add(arguments);
}

void launch_frame_within(const GroupLimits& limits, cl_command_queue queue, DeviceKernels& kernels,
                         const FrameJob& job, const Events& events) {
  const std::string format(job.yuv().format->name);
  const Depth depth = job.rgb().planes.front().depth;
  const auto shared_rows = static_cast<int>(job.yuv().format->shared_rows);
  // A tile loads the chroma rows above and below it too, and a higher tile has fewer of those for
  // each pixel. In the order of Depth.
  const std::array tile_rows = {4 * shared_rows, 2 * shared_rows, shared_rows};
  const Partition partition =
      partition_for(kernels, limits,
                    {.name = job.is_to_rgb() ? format + "_to_rgb" : "rgb_to_" + format,
                     .depth = depth,
                     .width = job.width,
                     .height = job.height,
                     .fewest_rows = shared_rows,
                     .tile_width = depth == Depth::f32 ? 512 : 256,
                     .tile_rows = tile_rows.at(static_cast<std::size_t>(depth))});
  BuiltKernel& kernel = kernels.programs.kernel(
      frame_source(job.is_to_rgb()), frame_build_options(kernels, job, partition), "convert_frame");
  require_fit(kernels, kernel, partition.group, limits);
  KernelCall call;
  call.begin(kernel, partition.grid(job.width, job.height));
  kernels.has_64_bit_integers ? add_planes<cl_ulong>(call, job) : add_planes<cl_uint>(call, job);
  call.add(static_cast<cl_uint>(job.width));
  call.add(static_cast<cl_uint>(job.height));
  call.add(frame_options(job));
  call.enqueue(queue, events);
}

}  // namespace

void require_offsets_fit(const DeviceKernels& kernels, const FrameJob& job) {
  for (const auto& [side, name] :
       {std::pair(&job.source, "source"), std::pair(&job.target, "target")}) {
    for (std::size_t i = 0; i < side->planes.size() && !kernels.has_64_bit_integers; ++i) {
      require_offsets_fit(kernels, side->planes[i], plane_name(name, i));
    }
  }
}

void launch(cl_command_queue queue, DeviceKernels& kernels, const FrameJob& job,
            const Events& events) {
  require_offsets_fit(kernels, job);
  const auto step = [&](const GroupLimits& limits) {
    launch_frame_within(limits, queue, kernels, job, events);
  };
  fit(kernels, std::cref(step));
}

}  // namespace clvet::color
