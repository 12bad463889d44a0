#include "blas/gemm.hpp"

#include "blas/gemm_job.hpp"
#include "blas/products.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

// A CPU device with no vector units, such as llvmpipe, takes a minute to compile each tiled kernel,
// so it gets the plain one. But it ends any loop after 65535 iterations, so the longest sums still
// need the tiled kernel's split-K.
bool prefers_plain(const LaunchSequence& s, const Job& job) {
  constexpr std::size_t longest_sum = 1 << 18;
  return s.device().is_cpu && !s.device().has_vector_units && job.g.k <= longest_sum;
}

// Tries the kernels from the most specialized on. A kernel that the tuner is vetting comes first.
bool run_on_gpu(LaunchSequence& s, const Job& job) {
  // With more columns than this, halves are faster on Hopper's tensor cores than in the thin
  // kernel.
  constexpr std::size_t thin_halves = 4;
  const std::optional<Tunable> forced = forced_kernel(s);
  const auto may_run = [&](Tunable kernel) {
    return !forced || forced == kernel || forced < Tunable::gemm_cpu;
  };
  const bool has_halves = s.part_bytes(job.a) == 2 && s.part_bytes(job.b) == 2;
  const auto thin = [&] { return may_run(Tunable::gemm_thin) && run_thin(s, job); };
  const auto on_hopper = [&] {
    return s.path() == Path::hopper && may_run(Tunable::gemm_hopper) && run_on_hopper(s, job);
  };
  const auto packed = [&] {
    return s.path() >= Path::ampere && has_halves && may_run(Tunable::gemm_half) &&
           run_packed_halves(s, job);
  };
  const bool is_thinnest = !has_halves || is_thin(job.g, thin_halves);
  // The tiled kernel makes about this many multiplications in a nanosecond on an H200.
  constexpr double tiled_speed = 15'000;
  return (is_thinnest ? thin() || on_hopper() : on_hopper() || thin()) ||
         run_unaligned(s, job, two_launches) || packed() ||
         run_unaligned(s, job, two_launches + job.g.multiplications() / tiled_speed) ||
         run_tiled(s, job);
}

bool is_by_vector(const Product& p) {
  return std::min(p.c.rows, p.c.columns) == 1 && p.batches.count == 1 && p.alpha != 0.0 &&
         p.a.columns > 0;
}

MatrixVector as_matrix_vector(const Product& p) {
  const bool is_column = p.c.columns == 1;
  const Dense a = is_column ? p.a : p.b.transposed();
  const Dense x = is_column ? p.b : p.a.transposed();
  const Dense y = is_column ? p.c : p.c.transposed();
  const bool is_transposed = a.desc.row_step != 1 || (a.rows == 1 && a.desc.column_step == 1);
  const Dense stored = is_transposed ? a.transposed() : a;
  const Columns columns = {
      .buffer = a.buffer,
      .desc = {a.desc.first, stored.desc.column_step, 0, static_cast<cl_long>(stored.rows),
               static_cast<cl_long>(stored.columns), every_diagonal, every_diagonal},
      .transposed = is_transposed,
      .conjugate = a.desc.conjugate != 0};
  return {p.alpha,
          columns,
          {x.buffer, x.rows, {x.desc.first, x.desc.row_step, x.desc.conjugate}},
          p.beta,
          {y.buffer, y.rows, {y.desc.first, y.desc.row_step}}};
}

void run(LaunchSequence& s, const Job& job) {
  if (!(s.is_cpu_path() ? run_on_cpu(s, job) : !prefers_plain(s, job) && run_on_gpu(s, job))) {
    run_plain(s, job);
  }
}

}  // namespace

void run_plain(LaunchSequence& s, Job job) {
  const Kernel kernel =
      s.kernel(Program::gemm_plain, "gemm", {.storage = s.storage_of(job.a, job.b, job.c)});
  job.g.cut_into(kernel.group, 1);
  s.launch(kernel, job.g.groups() * kernel.group, job.g, job.alpha, job.beta, job.a, job.b, job.c,
           upload_entries(s, job));
}

void enqueue(LaunchSequence& s, const Product& product) {
  const bool adds_nothing = product.alpha == 0.0 || product.a.columns == 0;
  if (product.c.is_empty() || product.batches.count == 0 || (adds_nothing && product.beta == 1.0)) {
    return;
  }
  const Job job = job_of(s, product);
  s.fit_on_any_path([&] { run(s, job); });
}

void enqueue_gemm(LaunchSequence& s, const Product& product) {
  if (s.is_cpu_path() && is_by_vector(product)) {
    multiply(s, as_matrix_vector(product));
  } else {
    enqueue(s, product);
  }
}

}  // namespace clvet::blas
