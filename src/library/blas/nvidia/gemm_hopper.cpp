// Plans and launches gemm_hopper.cl.
#include "blas/gemm_job.hpp"
#include "blas/nvidia/factor_copies.hpp"
#include "blas/nvidia/hopper_tiles.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

struct HopperPlan {
  HopperTile tile;
  Gemm g;
  bool copies_c;    // with tensor copies, where the consumers would otherwise write it
  bool has_finish;  // the sums go through scratch memory, to be added up or to reach an unaligned c
};

std::size_t tile_k_of(const HopperTile& tile) {
  return tile.slabs * line_bytes / tile.bytes;
}

// A tensor copy's coordinates have 32 bits.
bool is_in_reach(const LaunchSequence& s, const Job& job) {
  constexpr std::size_t limit = INT32_MAX / 2;
  const Gemm& g = job.g;
  auto offset = std::max({g.a.batch_step, g.b.batch_step, g.c_batch_step}) * (g.batches - 1);
  for (const BatchEntry& entry : job.entries) {
    offset = std::max<std::size_t>(offset, std::ranges::max(entry.offsets));
  }
  return std::max({g.m, g.n, g.k, g.batches, offset / (offset_unit / s.type().part_bytes)}) < limit;
}

bool has_aligned_c(const LaunchSequence& s, const Job& job) {
  const std::size_t lanes = offset_unit / s.type().part_bytes;
  return is_aligned(s, job, 2, lanes) && job.g.m % lanes == 0 && !job.g.is_triangle();
}

// Estimates a plan's time in nanoseconds. The constants are an H100's, and only rank the plans.
double time_of(const LaunchSequence& s, const HopperPlan& plan, bool is_c_aligned) {
  constexpr double unit_bytes = 110;     // what one multiprocessor loads in a nanosecond
  constexpr double device_bytes = 2800;  // and all of them, from the device's memory
  constexpr double least_for_a_stage = 200;
  constexpr double to_end_a_tile = 300;
  constexpr double to_begin_writing = 1000;
  constexpr double unaligned_elements = 4;  // what the consumers write in a nanosecond
  // The host takes so long to enqueue a launch that any less on the device gains nothing.
  constexpr double least_for_a_launch = 1500;
  constexpr double least_for_two = 8000;

  const HopperTile& tile = plan.tile;
  const Gemm& g = plan.g;
  const auto real = [](std::size_t number) { return static_cast<double>(number); };
  const std::size_t tile_k = tile_k_of(tile);
  const std::size_t rows = std::min(g.m, tile.m);
  const std::size_t columns = std::min(g.n, tile.n);
  const std::size_t c_bytes = plan.has_finish ? s.type().real_bytes : s.type().part_bytes;
  const double stage =
      std::max({real(tile.m * tile.n * tile_k) / tile.speed,
                real((rows + columns) * tile_k * tile.bytes) / unit_bytes, least_for_a_stage});
  const double to_store = is_c_aligned || plan.has_finish
                              ? real(rows * columns * c_bytes) / unit_bytes
                              : to_begin_writing + real(rows * columns) / unaligned_elements;
  const double one_tile =
      real(cl::divide_up(g.split_length, tile_k)) * stage + to_end_a_tile + to_store;
  const double tiles = real(cl::divide_up(g.busy_groups(), s.device().compute_units)) * one_tile;
  const double c = real(g.m * g.n * g.splits * c_bytes * g.batches) / device_bytes;
  // With short sums, most stages hold c while it is stored, and a longer ring keeps more in flight.
  const double stalls = g.split_length < 4 * tile_k ? 1 + 0.4 / real(tile.stages()) : 1;
  const double memory =
      (real((g.m + g.n) * g.k * g.batches * tile.bytes) / device_bytes + c) * stalls;
  // Neither hides wholly behind the other.
  const double time = std::max(tiles, memory) + std::min(tiles, memory) / 8;
  return plan.has_finish ? std::max(time + finish_launch + c, least_for_two)
                         : std::max(time, least_for_a_launch + time / 8);
}

// The nanoseconds of the whole call on an H200, where unaligned operands slow it down. Otherwise 0.
double time_if_unaligned(const LaunchSequence& s, const Job& job, const HopperPlan& plan,
                         const FactorCopies& copies) {
  constexpr double to_launch = 3500;
  constexpr double copied_bytes = 2000;  // in a nanosecond
  constexpr std::size_t few_columns = 32;
  const bool is_c_aligned = has_aligned_c(s, job);
  const bool has_slow_c = !is_c_aligned && job.g.n > few_columns;
  const double time = to_launch + time_of(s, plan, is_c_aligned) * (has_slow_c ? 1.4 : 1);
  if (copies.bytes == 0) {
    return has_slow_c ? time : 0;
  }
  return std::max(time + to_launch + static_cast<double>(copies.bytes) / copied_bytes,
                  two_launches);
}

// The ways to run the job with one tile.
std::vector<HopperPlan> plans_with(const LaunchSequence& s, const Job& job, const HopperTile& tile,
                                   bool is_c_aligned) {
  constexpr std::size_t shortest_split_sum = 512;
  const bool has_empty_sums = !job.entries.empty() || job.g.has_triangle != 0;
  Gemm g = job.g;
  g.cut_into(tile.m, tile.n);
  std::vector<HopperPlan> plans;
  if (tile.may_copy_c() && is_c_aligned) {
    plans.push_back({tile, g, true, false});
  } else if (tile.may_write_c() && !has_empty_sums) {
    plans.push_back({tile, g, false, false});
  }
  // Only halves gain enough on the tiled kernel to repay a second launch for an unaligned c.
  const bool may_finish = tile.may_copy_c() ? is_c_aligned || tile.bytes == 2 : !has_empty_sums;
  if (!may_finish || !job.is_single()) {
    return plans;
  }
  if (tile.may_copy_c() && !is_c_aligned) {
    plans.push_back({tile, g, true, true});
  }
  for (const std::size_t waves : {1, 2, 3}) {
    const std::size_t splits = waves * s.device().compute_units / g.busy_groups();
    if (splits > 1 && g.k >= shortest_split_sum) {
      plans.push_back(
          {tile, with_split_k(s, job, g, tile_k_of(tile), splits), tile.may_copy_c(), true});
    }
  }
  return plans;
}

// Chooses the plan with the least time. Empty if no tile suits the job.
std::optional<HopperPlan> plan_for_hopper(const LaunchSequence& s, const Job& job,
                                          const KernelConfig& config, std::size_t scratch_bytes) {
  const std::size_t bytes = s.part_bytes(job.a);
  const bool is_c_aligned = has_aligned_c(s, job);
  const std::size_t chosen_m = config["TILE_M"];
  const std::size_t chosen_n = config["TILE_N"];
  std::optional<std::pair<double, HopperPlan>> best;
  for (const HopperTile& tile : hopper_tiles) {
    const bool is_chosen = chosen_m == 0 || (chosen_m == tile.m && chosen_n == tile.n);
    // A box of a factor that is contiguous along M has a whole line of rows.
    const bool fits_boxes = job.g.a.row_step != 1 || tile.m * bytes >= line_bytes;
    if (tile.bytes != bytes || !is_chosen || !fits_boxes) {
      continue;
    }
    for (const HopperPlan& plan : plans_with(s, job, tile, is_c_aligned)) {
      const double time = time_of(s, plan, is_c_aligned);
      if ((!plan.has_finish || partial_bytes(plan.g, s.type()) <= scratch_bytes) &&
          (!best || time < best->first)) {
        best = {time, plan};
      }
    }
  }
  // With an unaligned c, the smallest tile may be all that is left, and is too slow for a large c.
  if (!best || (!is_c_aligned && bytes != 2 && job.g.m > 2 * best->second.tile.m)) {
    return std::nullopt;
  }
  return best->second;
}

Kernel hopper_kernel(LaunchSequence& s, const Job& job, const HopperPlan& plan) {
  constexpr std::size_t warp = 32;
  constexpr std::size_t producer_warps = 4;
  const HopperTile& tile = plan.tile;
  const std::string macros = macros_of({{"TILE_M", tile.m},
                                        {"TILE_N", tile.n},
                                        {"WARPS_M", tile.warps_m},
                                        {"WARPS_N", tile.warps_n},
                                        {"STAGES", tile.stages()},
                                        {"SLABS", tile.slabs},
                                        {"COPIES_C", plan.copies_c},
                                        {"A_ALONG_K", job.g.a.row_step != 1},
                                        {"B_ALONG_K", job.g.b.row_step != 1}});
  const std::size_t group = (tile.warps_m * tile.warps_n + producer_warps) * warp;
  const std::size_t c_bytes = plan.has_finish ? s.type().real_bytes : s.type().part_bytes;
  const Program program = tile.bytes == 2   ? Program::gemm_hopper_f16
                          : tile.bytes == 4 ? Program::gemm_hopper_f32
                                            : Program::gemm_hopper_f64;
  return s.kernel(program, "gemm",
                  {.options = macros,
                   .group = static_cast<int>(group),
                   .width = gemm_width(s.type()),
                   .is_aligned = true,
                   .storage = {tile.bytes, tile.bytes, c_bytes}});
}

}  // namespace

bool run_on_hopper(LaunchSequence& s, Job job) {
  const std::size_t bytes = s.part_bytes(job.a);
  if (s.type().parts != 1 || bytes != s.part_bytes(job.b) || job.g.k == 0 || !is_in_reach(s, job)) {
    return false;
  }
  const KernelConfig config = config_of(s, Tunable::gemm_hopper, job.g.extent());
  const std::optional<FactorCopies> copies = copies_for(s, job, config["TILE_M"] != 0);
  if (!config.fits() || !copies || copies->bytes > job.max_scratch_bytes) {
    return false;
  }
  const std::optional<HopperPlan> plan =
      plan_for_hopper(s, job, config, job.max_scratch_bytes - copies->bytes);
  if (!plan) {
    return false;
  }
  if (config["TILE_M"] == 0 && run_unaligned(s, job, time_if_unaligned(s, job, *plan, *copies))) {
    return true;
  }
  use_config(s, Tunable::gemm_hopper, job.g.extent());
  job.g = plan->g;
  make_copies(s, job, *copies);
  const Kernel kernel = hopper_kernel(s, job, *plan);
  const SplitFinish finish(s, job, job.g, plan->has_finish);
  const Gemm& g = job.g;
  const std::size_t units = s.device().compute_units;
  const std::size_t items = std::min(g.groups(), units) * kernel.group;
  cl_mem maps = s.scratch(3 * units * map_bytes);
  if (!plan->has_finish) {
    s.launch(kernel, items, g, job.alpha, job.beta, job.a, job.b, job.c, upload_entries(s, job),
             maps);
    return true;
  }
  s.launch(kernel, items, into_partials(g), Coefficient(1), Coefficient(0), job.a, job.b,
           finish.partials(), cl_mem{}, maps);
  finish.launch(s, job);
  return true;
}

}  // namespace clvet::blas
