// Launches gemm_unaligned.cl.
#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

// These mirror gemm_unaligned.cl.
constexpr std::size_t unaligned_tile = 64;
constexpr std::size_t unaligned_group = 256;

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

// In nanoseconds, as measured on an H200.
double time_unaligned(const LaunchSequence& s, const Job& job) {
  constexpr double to_launch = 2000;
  constexpr double to_end_a_tile = 850;
  // A group that has a multiprocessor to itself waits for each stage's loads.
  constexpr double alone = 1.6;
  const double stage = has_pairs(s, job, 0) && has_pairs(s, job, 1) ? 550 : 700;
  const double sum = stage * static_cast<double>(cl::divide_up(job.g.k, unaligned_tile));
  const auto tiles = cl::divide_up(job.g.busy_groups(), s.device().compute_units);
  return to_launch + std::max(alone * sum, static_cast<double>(tiles) * (sum + to_end_a_tile));
}

}  // namespace

bool run_unaligned(LaunchSequence& s, Job job, double time_to_beat) {
  const bool has_halves =
      s.part_bytes(job.a) == sizeof(Half) && s.part_bytes(job.b) == sizeof(Half);
  if (s.path() < Path::ampere || !has_halves || s.limits().items < unaligned_group ||
      forced_kernel(s) >= Tunable::gemm_cpu) {
    return false;
  }
  job.g.cut_into(unaligned_tile, unaligned_tile);
  if (time_unaligned(s, job) >= time_to_beat) {
    return false;
  }
  const std::string macros = macros_of({{"A_ALONG_K", job.g.a.row_step != 1},
                                        {"B_ALONG_K", job.g.b.row_step != 1},
                                        {"A_PAIRS", has_pairs(s, job, 0)},
                                        {"B_PAIRS", has_pairs(s, job, 1)},
                                        {"C_PAIRS", has_pairs(s, job, 2)}});
  const Kernel kernel = s.kernel(
      Program::gemm_unaligned, "gemm",
      {.options = macros, .group = unaligned_group, .storage = s.storage_of(job.a, job.b, job.c)});
  s.launch(kernel, job.g.groups() * kernel.group, job.g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job));
  return true;
}

}  // namespace clvet::blas
