// Plans and launches gemm_thin.cl.
#include <bit>

#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

constexpr std::size_t most_columns = 8;  // of a tile

// How the kernel reads a product's factors.
struct ThinLayout {
  ThinLayout(const LaunchSequence& s, const Job& job)
      : large_is_a(job.g.n <= job.g.m),
        rows(std::max(job.g.m, job.g.n)),
        columns(std::bit_ceil(std::min({job.g.m, job.g.n, most_columns}))),
        large_bytes(s.part_bytes(large_is_a ? job.a : job.b)),
        width(gpu_load_bytes / large_bytes),
        lanes(width / s.type().parts),
        along_k((large_is_a ? job.g.a : job.g.b).row_step != 1),
        aligned(is_aligned(s, job, large_is_a ? 0 : 1, lanes) && job.g.k % lanes == 0 &&
                (along_k || rows % lanes == 0)) {
    const Factor& small = large_is_a ? job.g.b : job.g.a;
    small_vecs = aligned && small.k_step == 1 && small.row_step != 1 &&
                 is_aligned(s, job, large_is_a ? 1 : 0, lanes);
    constexpr std::size_t shortest_staged_sum = 256;
    staged = along_k && small_vecs && columns == most_columns && large_bytes == sizeof(Half) &&
             job.g.k >= shortest_staged_sum && job.g.k <= INT32_MAX;
    // More rows use each load of the small factor more often, but their sums need registers.
    const std::size_t for_floats = staged || (along_k && columns <= 2) ? 4 : 8;
    item_rows = std::max(for_floats * sizeof(float) / s.type().number_bytes(),
                         aligned && !along_k ? lanes : 1);
    item_k = aligned ? lanes : 1;
    // Loads of single elements are coalesced only if neighbouring work-items have neighbouring
    // rows. So a work-item has fewer rows, and takes several steps of K to keep enough loads in
    // flight.
    if (!aligned && !along_k && columns < item_rows) {
      item_k = columns == 1 && large_bytes > sizeof(Half) ? item_rows : item_rows / columns / 2;
      item_rows = columns;
    }
  }

  std::size_t blocks(const Gemm& g) const {
    return cl::divide_up(rows, item_rows) * cl::divide_up(std::min(g.m, g.n), columns) * g.batches;
  }

  // Loading an iteration ahead takes registers, and pays only where each load is of another line.
  bool prefetches() const { return !along_k && columns <= 2; }

  bool large_is_a;
  std::size_t rows;
  std::size_t columns;
  std::size_t large_bytes;
  std::size_t width;
  std::size_t lanes;
  bool along_k;
  bool aligned;
  bool small_vecs = false;
  bool staged = false;
  std::size_t item_rows = 1;
  std::size_t item_k = 1;
};

std::size_t wanted_group(const LaunchSequence& s, const Gemm& g, const ThinLayout& layout) {
  if (layout.staged) {
    // A compute unit has registers for two of the larger groups. If they cannot all run at once,
    // smaller ones leave less of the device idle at the end.
    constexpr std::size_t long_sum = 1024;
    const bool has_few_groups = layout.blocks(g) / most_columns <= 2 * s.device().compute_units;
    return has_few_groups && g.k >= long_sum ? 256 : 128;
  }
  // A factor that is contiguous along its rows needs many work-items for one line.
  return config_of(s, Tunable::gemm_thin, g.extent())["GROUP"] * (layout.along_k ? 1 : 4);
}

// The largest group whose sums fit local memory, or 0 if none does.
std::size_t thin_group(const LaunchSequence& s, const Gemm& g, const ThinLayout& layout) {
  // Beyond this, too few groups would fit a compute unit.
  constexpr std::size_t most_local_bytes = 34 * 1024;
  const std::size_t room = std::min(most_local_bytes, s.limits().local_bytes - 1);
  const std::size_t sums = layout.item_rows * layout.columns * s.type().number_bytes();
  return std::bit_floor(std::min(
      {wanted_group(s, g, layout), s.limits().items, std::max<std::size_t>(room / sums, 1) - 1}));
}

// How many work-items share a block of outputs: enough to occupy the device, and in a pattern that
// keeps their loads of the large factor together.
std::size_t items_per_block(const LaunchSequence& s, const Gemm& g, const ThinLayout& layout,
                            std::size_t group, std::size_t load) {
  if (layout.staged) {
    return group / most_columns;
  }
  constexpr std::size_t least_along_k = 32;
  constexpr std::size_t most_across = 128;
  const std::size_t wanted =
      s.device().compute_units * load / (layout.along_k ? layout.columns : 2);
  const std::size_t in_group = layout.along_k ? group : std::min(group / 2, most_across);
  const std::size_t most =
      std::bit_floor(std::max<std::size_t>(std::min(g.k / layout.item_k / 2, in_group), 1));
  return std::clamp(std::bit_floor(wanted / layout.blocks(g)),
                    std::min(layout.along_k ? least_along_k : 1, most), most);
}

// Such a product has too few tiles for the tiled kernels, which would need split-K and a second
// launch. Its large factor stays in the cache, and can be read again for every 8 columns.
bool is_small_and_narrow(const LaunchSequence& s, const Job& job) {
  constexpr std::size_t columns = 32;
  constexpr std::size_t shortest_sum = 256;
  constexpr std::size_t most_work = 1 << 26;
  const Gemm& g = job.g;
  return s.type().number_bytes() == sizeof(float) && job.is_single() && is_thin(g, columns) &&
         g.k >= shortest_sum && g.m * g.n <= most_work / g.k;
}

}  // namespace

bool is_thin(const Gemm& g, std::size_t columns) {
  // Below these, adding up the work-items' sums costs more than the tiled kernel's padding.
  constexpr std::size_t shortest_sum = 32;
  constexpr std::size_t fewest_numbers = 1 << 13;
  return std::min(g.m, g.n) <= columns && !g.is_triangle() && g.k >= shortest_sum &&
         std::max(g.m, g.n) * g.k >= fewest_numbers;
}

bool run_thin(LaunchSequence& s, Job job) {
  // A second launch is repaid only by this many iterations in each split.
  constexpr std::size_t least_iterations = 8;

  if (!is_thin(job.g, most_columns) && !is_small_and_narrow(s, job)) {
    return false;
  }
  Gemm& g = job.g;
  // A single row is aligned whatever its leading dimension.
  g.a.row_step = g.m == 1 && g.a.k_step == 1 ? 0 : g.a.row_step;
  g.b.row_step = g.n == 1 && g.b.k_step == 1 ? 0 : g.b.row_step;
  const ThinLayout layout(s, job);
  const std::size_t group = thin_group(s, g, layout);
  if (group < (layout.staged ? most_columns : 1)) {
    return false;
  }
  const KernelConfig config = use_config(s, Tunable::gemm_thin, g.extent());
  const std::size_t items_per_sum = items_per_block(s, g, layout, group, config["LOAD"]);
  const std::size_t tile_rows = group / items_per_sum * layout.item_rows;
  g.cut_into(layout.large_is_a ? tile_rows : layout.columns,
             layout.large_is_a ? layout.columns : tile_rows);
  const std::size_t units = s.device().compute_units;
  const std::size_t tile_k = items_per_sum * layout.item_k;
  const std::size_t splits = std::min(4 * units / g.groups(), g.k / tile_k / least_iterations);
  g = with_split_k(s, job, g, tile_k, 3 * g.groups() >= 2 * units ? 1 : splits);

  const std::string macros = macros_of({{"ITEM_ROWS", layout.item_rows},
                                        {"ITEM_K", layout.item_k},
                                        {"COLUMNS", layout.columns},
                                        {"LARGE_IS_A", layout.large_is_a},
                                        {"LARGE_ALONG_K", layout.along_k},
                                        {"SMALL_VECS", layout.small_vecs},
                                        {"PREFETCH", layout.prefetches()},
                                        {"STAGED", layout.staged}});
  const Kernel kernel = s.kernel(Program::gemm_thin, "gemm",
                                 {macros, static_cast<int>(group), static_cast<int>(layout.width),
                                  layout.aligned, s.storage_of(job.a, job.b, job.c)});
  const SplitFinish finish(s, job, g, g.splits > 1);
  s.launch(kernel, g.groups() * kernel.group, g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job), finish.partials(), static_cast<cl_int>(items_per_sum));
  finish.launch(s, job);
  return true;
}

}  // namespace clvet::blas
