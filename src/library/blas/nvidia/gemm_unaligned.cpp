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

struct UnalignedPlan {
  UnalignedTile tile;
  Gemm g;
};

double time_of(const LaunchSequence& s, const Job& job, const UnalignedPlan& plan) {
  constexpr double to_launch = 2000;
  const auto& [tile, g] = plan;
  const double stage =
      has_pairs(s, job, 0) && has_pairs(s, job, 1) ? tile.stage_of_pairs : tile.stage_of_singles;
  const double sum = stage * static_cast<double>(cl::divide_up(g.split_length, tile.steps()));
  const auto tiles = static_cast<double>(cl::divide_up(g.busy_groups(), s.device().compute_units));
  const double time = to_launch + std::max(tile.alone * sum, tiles * (sum + tile.to_end));
  return g.splits > 1 ? std::max(time + finish_launch, two_launches) : time;
}

// The fastest plan, if any takes less than `time_to_beat`.
std::optional<UnalignedPlan> plan_unaligned(const LaunchSequence& s, const Job& job,
                                            double time_to_beat) {
  std::optional<UnalignedPlan> best;
  for (const UnalignedTile& tile : unaligned_tiles) {
    Gemm whole = job.g;
    whole.cut_into(tile.side, tile.side);
    const std::size_t splits = s.device().compute_units / whole.busy_groups();
    for (const Gemm& g : {whole, with_split_k(s, job, whole, tile.steps(), splits)}) {
      const double time = time_of(s, job, {tile, g});
      if (tile.group <= s.limits().items && time < time_to_beat) {
        best = {tile, g};
        time_to_beat = time;
      }
    }
  }
  return best;
}

}  // namespace

bool run_unaligned(LaunchSequence& s, const Job& job, double time_to_beat) {
  const bool has_halves =
      s.part_bytes(job.a) == sizeof(Half) && s.part_bytes(job.b) == sizeof(Half);
  // Every aligned product on Hopper comes here with no time to beat, and should not pay for plans.
  if (time_to_beat == 0 || s.path() < Path::ampere || !has_halves ||
      forced_kernel(s) >= Tunable::gemm_cpu) {
    return false;
  }
  const std::optional<UnalignedPlan> plan = plan_unaligned(s, job, time_to_beat);
  if (!plan) {
    return false;
  }
  const auto& [tile, g] = *plan;
  const bool is_split = g.splits > 1;
  const std::string macros = macros_of({{"TILE", tile.side},
                                        {"A_ALONG_K", g.a.row_step != 1},
                                        {"B_ALONG_K", g.b.row_step != 1},
                                        {"A_PAIRS", has_pairs(s, job, 0)},
                                        {"B_PAIRS", has_pairs(s, job, 1)},
                                        {"C_PAIRS", !is_split && has_pairs(s, job, 2)}});
  const std::size_t c_bytes = is_split ? s.type().real_bytes : s.part_bytes(job.c);
  const Kernel kernel = s.kernel(Program::gemm_unaligned, "gemm",
                                 {.options = macros,
                                  .group = static_cast<int>(tile.group),
                                  .storage = {sizeof(Half), sizeof(Half), c_bytes}});
  const SplitFinish finish(s, job, g, is_split);
  const std::size_t items = g.groups() * kernel.group;
  if (is_split) {
    s.launch(kernel, items, into_partials(g), Coefficient(1), Coefficient(0), job.a, job.b,
             finish.partials(), cl_mem{});
    finish.launch(s, job);
  } else {
    s.launch(kernel, items, g, job.alpha, job.beta, job.a, job.b, job.c, upload_entries(s, job));
  }
  return true;
}

}  // namespace clvet::blas
