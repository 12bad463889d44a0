// Plans and launches gemm_gpu.cl.
#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

// The knobs of gemm_gpu.cl that the host needs.
struct Tiles {
  explicit Tiles(const KernelConfig& config)
      : tile_m(config["TILE_M"]),
        tile_n(config["TILE_N"]),
        item_m(config["ITEM_M"]),
        item_n(config["ITEM_N"]),
        tile_k(config["TILE_K"]) {}

  std::size_t group() const { return tile_m / item_m * (tile_n / item_n); }

  std::size_t tile_m;
  std::size_t tile_n;
  std::size_t item_m;
  std::size_t item_n;
  std::size_t tile_k;
};

// Estimates a plan's time, in multiplications of one compute unit. The constants are rough, and
// only rank the plans.
double cost_of(const Gemm& g, const Tiles& tiles, const LaunchSequence& s) {
  constexpr double k_to_start_and_end = 32;
  constexpr double second_launch = 1'000'000;
  constexpr double partial_number = 40;
  constexpr double items_to_hide_latency = 256;

  const std::size_t units = s.device().compute_units;
  const auto waves = static_cast<double>(cl::divide_up(g.busy_groups(), units));
  const auto item_m = static_cast<double>(tiles.item_m);
  const auto item_n = static_cast<double>(tiles.item_n);
  const auto tile_m = static_cast<double>(tiles.tile_m);
  const auto tile_n = static_cast<double>(tiles.tile_n);
  const double items = waves * static_cast<double>(tiles.group());
  // Loads from local and from global memory, for each multiplication.
  const double overhead = 1 + 1 / item_m + 1 / item_n + 8 / tile_m + 8 / tile_n;
  const double idleness = std::max(1.0, (1 + items_to_hide_latency / items) / 2);
  const double sums = waves * tile_m * tile_n * overhead * idleness *
                      (static_cast<double>(g.split_length) + k_to_start_and_end);
  const double partials =
      static_cast<double>(partial_bytes(g, s.type())) / 4 / static_cast<double>(units);
  return sums + (g.splits > 1 ? second_launch + partials * partial_number : 0);
}

// Chooses the tile size and the split-K with the lowest cost. Empty if no kernel fits the limits.
std::optional<std::pair<Tunable, Gemm>> plan_for_gpu(const LaunchSequence& s, const Job& job) {
  std::vector<Tunable> kernels = {Tunable::gemm_small, Tunable::gemm_medium, Tunable::gemm_large};
  const auto forced = std::ranges::find_if(kernels, [&](Tunable kernel) {
    return config_of(s, kernel, job.g.extent()).serves_every_size();
  });
  // On a CPU device, larger tiles gain too little to be worth their time to compile.
  if (forced != kernels.end() || s.device().runs_on_cpu) {
    kernels = {forced != kernels.end() ? *forced : Tunable::gemm_small};
  }
  std::optional<std::tuple<double, Tunable, Gemm>> best;
  for (const Tunable kernel : kernels) {
    const KernelConfig knobs = config_of(s, kernel, job.g.extent());
    if (!knobs.fits()) {
      continue;
    }
    const Tiles sizes(knobs);
    Gemm g = job.g;
    g.cut_into(sizes.tile_m / s.type().parts, sizes.tile_n / s.type().parts);
    const std::size_t tiles = g.busy_groups();
    for (const std::size_t load : {0, 1, 2, 4}) {
      const Gemm divided =
          with_split_k(s, job, g, sizes.tile_k, load * s.device().compute_units / tiles);
      const double cost = cost_of(divided, sizes, s);
      if (!best || cost < std::get<0>(*best)) {
        best = {cost, kernel, divided};
      }
    }
  }
  return best ? std::optional(std::pair(std::get<1>(*best), std::get<2>(*best))) : std::nullopt;
}

// cp.async is slow at transposing. So a factor that is contiguous along K is transposed first, if
// each of its elements is used often enough to repay the copy. With floats the multiplications
// dominate, so one such factor does no harm, and a copy is made only if both are.
void transpose_factors(LaunchSequence& s, Job& job) {
  constexpr std::size_t enough_uses = 1536;
  constexpr std::size_t enough_numbers = 1 << 20;
  const Gemm& g = job.g;
  const auto repays = [&](const Factor& f, std::size_t rows, std::size_t uses) {
    return f.row_step != 1 && uses * s.type().parts >= enough_uses &&
           rows * g.k >= enough_numbers && f.below != 0 && f.above != 0;
  };
  const bool is_double = s.type().part_bytes == 8;
  if (!has_cp_async(s) || !job.is_single() ||
      (!is_double && (g.a.row_step == 1 || g.b.row_step == 1))) {
    return;
  }
  const bool copies_a = repays(g.a, g.m, g.n);
  if (copies_a) {
    copy_factor(s, job, 0, 1);
  }
  if (repays(g.b, g.n, g.m) && (!copies_a || is_double)) {
    copy_factor(s, job, 1, 1);
  }
}

Program program_of(const LaunchSequence& s, const KernelConfig& config, const Gemm& g,
                   bool is_aligned) {
  const bool mma = config["MMA"] != 0;
  if (config["LOAD_MODE"] == 2 && is_aligned && g.a.row_step == 1 && g.b.row_step == 1 &&
      g.k % config["TILE_K"] == 0) {
    return mma ? Program::gemm_bulk_copy_mma : Program::gemm_bulk_copy;
  }
  if (config["STAGES"] > 2 && s.has_aligned_elements()) {
    return mma ? Program::gemm_cp_async_mma : Program::gemm_cp_async;
  }
  return mma ? Program::gemm_double_buffer_mma : Program::gemm_double_buffer;
}

}  // namespace

bool run_tiled(LaunchSequence& s, Job job) {
  transpose_factors(s, job);
  const auto plan = plan_for_gpu(s, job);
  if (!plan) {
    return false;
  }
  const Gemm& g = plan->second;
  const KernelConfig config = use_config(s, plan->first, g.extent());
  const std::size_t lanes = gemm_width(s.type()) / s.type().parts;
  const auto has_whole_vecs = [&](const Factor& f, std::size_t rows) {
    return (f.row_step == 1 ? rows : g.k) % lanes == 0;
  };
  const bool aligned = is_aligned(s, job, 0, lanes) && is_aligned(s, job, 1, lanes) &&
                       is_aligned(s, job, 2, lanes) && has_whole_vecs(g.a, g.m) &&
                       has_whole_vecs(g.b, g.n);
  Variant variant = config.variant(aligned);
  variant.group = static_cast<int>(Tiles(config).group());
  variant.width = gemm_width(s.type());
  variant.options += g.a.row_step != 1 ? " -DA_ALONG_K=1" : " -DA_ALONG_K=0";
  variant.options += g.b.row_step != 1 ? " -DB_ALONG_K=1" : " -DB_ALONG_K=0";
  const Program program = program_of(s, config, g, aligned);
  const bool is_buffered =
      program == Program::gemm_double_buffer || program == Program::gemm_double_buffer_mma;
  variant.options += is_buffered ? " -DASYNCHRONOUS=0" : " -DASYNCHRONOUS=1";
  variant.storage = s.storage_of(job.a, job.b, job.c);
  const Kernel kernel = s.kernel(program, "gemm", variant);
  const SplitFinish finish(s, job, g, g.splits > 1);
  s.launch(kernel, g.groups() * kernel.group, g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job), finish.partials());
  finish.launch(s, job);
  return true;
}

}  // namespace clvet::blas
