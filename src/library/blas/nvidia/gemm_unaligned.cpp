// Launches gemm_unaligned.cl.
#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

struct UnalignedTile {
  std::size_t side;
  std::size_t group;
  // These three are nanoseconds, as measured on an H200.
  double stage_of_pairs;
  double stage_of_singles;
  double to_end;
  // A group that has a multiprocessor to itself waits for each stage's loads, and takes so many
  // times as long.
  double alone;

  // Mirrors STEPS in gemm_unaligned.cl.
  std::size_t steps() const { return 16 * group / side; }
};

// The smaller tile is for long sums of few outputs. Its warps split K among them.
constexpr std::array<UnalignedTile, 2> unaligned_tiles = {
    {{64, 256, 550, 700, 850, 1.25}, {32, 512, 1150, 1300, 1600, 1}}};

// `which` is 0 for a, 1 for b and 2 for c.
bool has_pairs(const LaunchSequence& s, const Job& job, std::size_t which) {
  const Gemm& g = job.g;
  if (which == 2 && (g.is_triangle() || s.part_bytes(job.c) != sizeof(Half))) {
    return false;
  }
  const bool along_k = which < 2 && g.factor(which).row_step != 1;
  const std::size_t rows = which == 1 ? g.n : g.m;
  return (along_k ? g.k : rows) % 2 == 0 && is_aligned(s, job, which, 2);
}

double time_with(const LaunchSequence& s, const Job& job, const UnalignedTile& tile) {
  constexpr double to_launch = 2000;
  Gemm g = job.g;
  g.cut_into(tile.side, tile.side);
  const double stage =
      has_pairs(s, job, 0) && has_pairs(s, job, 1) ? tile.stage_of_pairs : tile.stage_of_singles;
  const double sum = stage * static_cast<double>(cl::divide_up(g.k, tile.steps()));
  const auto tiles = static_cast<double>(cl::divide_up(g.busy_groups(), s.device().compute_units));
  return to_launch + std::max(tile.alone * sum, tiles * (sum + tile.to_end));
}

}  // namespace

bool run_unaligned(LaunchSequence& s, Job job, double time_to_beat) {
  const bool has_halves =
      s.part_bytes(job.a) == sizeof(Half) && s.part_bytes(job.b) == sizeof(Half);
  if (s.path() < Path::ampere || !has_halves || forced_kernel(s) >= Tunable::gemm_cpu) {
    return false;
  }
  const UnalignedTile* best = nullptr;
  for (const UnalignedTile& tile : unaligned_tiles) {
    const double time = time_with(s, job, tile);
    if (tile.group <= s.limits().items && time < time_to_beat) {
      best = &tile;
      time_to_beat = time;
    }
  }
  if (best == nullptr) {
    return false;
  }
  job.g.cut_into(best->side, best->side);
  const std::string macros = macros_of({{"TILE", best->side},
                                        {"A_ALONG_K", job.g.a.row_step != 1},
                                        {"B_ALONG_K", job.g.b.row_step != 1},
                                        {"A_PAIRS", has_pairs(s, job, 0)},
                                        {"B_PAIRS", has_pairs(s, job, 1)},
                                        {"C_PAIRS", has_pairs(s, job, 2)}});
  const Kernel kernel = s.kernel(Program::gemm_unaligned, "gemm",
                                 {.options = macros,
                                  .group = static_cast<int>(best->group),
                                  .storage = s.storage_of(job.a, job.b, job.c)});
  s.launch(kernel, job.g.groups() * kernel.group, job.g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job));
  return true;
}

}  // namespace clvet::blas
