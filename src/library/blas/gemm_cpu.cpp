// Launches gemm_cpu.cl.
#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {

bool run_on_cpu(LaunchSequence& s, Job job) {
  // With fewer multiplications than this in a tile, scheduling it costs more than computing it.
  constexpr std::size_t min_tile_work = 1 << 19;

  if (!config_of(s, Tunable::gemm_cpu, job.g.extent()).fits()) {
    return false;
  }
  const KernelConfig config = use_config(s, Tunable::gemm_cpu, job.g.extent());
  Gemm& g = job.g;
  const std::size_t item_m = config["ITEM_VECS"] * s.lanes();
  const std::size_t item_n = config["ITEM_N"] / s.type().parts;
  const std::size_t panels_m = cl::divide_up(g.m, item_m);
  const std::size_t panels_n = cl::divide_up(g.n, item_n);
  std::size_t down = cl::divide_up(panels_m, config["PANELS_M"]);
  std::size_t across = cl::divide_up(panels_n, config["PANELS_N"]);
  const auto cut = [&] {
    g.cut_into(cl::divide_up(panels_m, down) * item_m, cl::divide_up(panels_n, across) * item_n);
  };
  // Cut c into equal tiles, and into enough of them that no core idles for long.
  const std::size_t cores = s.device().compute_units;
  const auto is_balanced = [&] {
    const std::size_t busy = g.busy_groups();
    return busy % cores == 0 || busy >= 4 * cores || g.tile_m * g.tile_n * g.k < 2 * min_tile_work;
  };
  for (cut(); !is_balanced() && (g.tile_m > item_m || g.tile_n > item_n); cut()) {
    ++(g.tile_n == item_n || (g.tile_m > g.tile_n && g.tile_m > item_m) ? down : across);
  }
  Variant variant = config.variant();
  variant.storage = s.storage_of(job.a, job.b, job.c);
  s.launch(s.kernel(Program::gemm_cpu, "gemm", variant), g.groups(), g, job.alpha, job.beta, job.a,
           job.b, job.c, upload_entries(s, job));
  return true;
}

}  // namespace clvet::blas
