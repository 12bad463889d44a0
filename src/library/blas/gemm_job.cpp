#include "blas/gemm_job.hpp"

#include <utility>

#include "blas/copies.hpp"
#include "blas/tunables.hpp"

namespace clvet::blas {
namespace {

cl_long diagonals_of(const Dense& a, bool lower_side) {
  return a.structure == Structure::general || a.lower == lower_side ? every_diagonal : 0;
}

Factor factor_of(const Dense& a, std::size_t batch_step) {
  return {a.desc.first,          a.desc.row_step,
          a.desc.column_step,    static_cast<cl_long>(batch_step),
          diagonals_of(a, true), diagonals_of(a, false),
          a.desc.conjugate};
}

// The elements from one column of a split's partial sums to the next.
std::size_t partial_pitch(const Gemm& g) {
  constexpr std::size_t widest_vec = 8;
  return cl::divide_up(g.tiles_m * g.tile_m, widest_vec) * widest_vec;
}

}  // namespace

Job job_of(const LaunchSequence& s, Product p) {
  std::vector<BatchEntry> entries(p.entries.begin(), p.entries.end());
  if (p.c.desc.row_step != 1) {
    p.a = std::exchange(p.b, p.a.transposed()).transposed();
    p.c = p.c.transposed();
    std::swap(p.batches.stride_a, p.batches.stride_b);
    for (BatchEntry& entry : entries) {
      std::swap(entry.offsets[0], entry.offsets[1]);
    }
  }
  Gemm g = {p.c.rows,
            p.c.columns,
            p.alpha == 0.0 ? 0 : p.a.columns,
            factor_of(p.a, p.batches.stride_a),
            factor_of(p.b.transposed(), p.batches.stride_b),
            p.c.desc.first,
            p.c.desc.column_step,
            static_cast<cl_long>(p.batches.stride_c),
            diagonals_of(p.c, true),
            diagonals_of(p.c, false),
            p.c.structure == Structure::hermitian ? 1 : 0,
            p.batches.count};
  g.split_length = g.k;
  g.across_first = p.a.structure == Structure::triangular ? 1 : 0;
  g.backwards = g.a.above == 0 || g.b.above == 0 ? 1 : 0;
  g.has_triangle =
      std::min({g.a.below, g.a.above, g.b.below, g.b.above, g.c_below, g.c_above}) == 0 ? 1 : 0;
  // With k = 0, set alpha to 0: Inf * 0 would give NaN.
  if (g.k == 0) {
    p.alpha = 0;
    for (BatchEntry& entry : entries) {
      entry.alpha = 0;
    }
  }
  const std::size_t operands =
      (g.m * g.k * s.part_bytes(p.a.buffer) + g.k * g.n * s.part_bytes(p.b.buffer) +
       g.m * g.n * s.type().part_bytes) *
      g.batches * s.type().parts;
  return {g,
          p.alpha,
          p.beta,
          p.a.buffer,
          p.b.buffer,
          p.c.buffer,
          std::move(entries),
          std::min(2 * operands, s.max_scratch_bytes())};
}

cl_mem upload_entries(LaunchSequence& s, const Job& job) {
  return job.entries.empty() ? nullptr : s.upload(job.entries);
}

bool is_aligned(const LaunchSequence& s, const Job& job, std::size_t which, std::size_t lanes) {
  const Gemm& g = job.g;
  const Factor& f = g.factor(which);
  const bool first_is =
      which == 2 ? s.is_aligned(job.c, lanes, {g.c_first, g.c_step, g.c_batch_step})
                 : s.is_aligned(job.buffer(which), lanes,
                                {f.first, f.row_step == 1 ? f.k_step : f.row_step, f.batch_step});
  return first_is && std::ranges::all_of(job.entries, [&](const BatchEntry& entry) {
           return entry.offsets.at(which) % lanes == 0;
         });
}

void copy_factor(LaunchSequence& s, Job& job, std::size_t which, std::size_t lanes) {
  Factor& f = job.g.factor(which);
  Buffer& buffer = job.buffer(which);
  const Dense given = {buffer, job.g.rows_of(which), job.g.k, {f.first, f.row_step, f.k_step}};
  const std::size_t pitch = cl::divide_up(given.rows, lanes) * lanes;
  const std::size_t bytes = pitch * given.columns * s.type().bytes();
  Dense copy = Dense::by_columns(s.scratch(bytes), pitch, given.columns);
  copy.rows = given.rows;
  copy_matrix(s, 1, given, copy);
  buffer = copy.buffer;
  f.first = 0;
  f.row_step = 1;
  f.k_step = copy.desc.column_step;
  job.max_scratch_bytes -= std::min(bytes, job.max_scratch_bytes);
}

Gemm with_split_k(const LaunchSequence& s, const Job& job, const Gemm& g, std::size_t tile_k,
                  std::size_t splits) {
  // Some drivers end a loop after 65535 iterations.
  splits = std::max(splits, s.device().runs_on_cpu ? cl::divide_up(g.k, 1024) : 1);
  Gemm divided = g;
  if (splits > 1 && job.is_single() && g.k > tile_k) {
    divided.split_length = cl::divide_up(cl::divide_up(g.k, splits), tile_k) * tile_k;
    divided.splits = cl::divide_up(g.k, divided.split_length);
  }
  return partial_bytes(divided, s.type()) > job.max_scratch_bytes ? g : divided;
}

std::size_t partial_bytes(const Gemm& g, const TypeInfo& type) {
  return partial_pitch(g) * g.tiles_n * g.tile_n * g.splits * type.number_bytes();
}

Gemm into_partials(Gemm g) {
  g.c_first = 0;
  g.c_step = static_cast<cl_long>(partial_pitch(g));
  g.c_batch_step = g.c_step * static_cast<cl_long>(g.tiles_n * g.tile_n);
  return g;
}

SplitFinish::SplitFinish(LaunchSequence& s, const Job& job, const Gemm& g, bool is_needed) : g_(g) {
  if (is_needed) {
    const int width = gemm_width(s.type());
    kernel_ =
        s.kernel(Program::gemm_split_k, "finish_gemm",
                 {.width = width, .is_aligned = is_aligned(s, job, 2, width / s.type().parts)});
    partials_ = s.scratch(partial_bytes(g, s.type()));
  }
}

void SplitFinish::launch(LaunchSequence& s, const Job& job) const {
  if (partials_ != nullptr) {
    const std::size_t vecs = cl::divide_up(g_.m, gemm_width(s.type()) / s.type().parts) * g_.n;
    const std::size_t items_per_sum = items_per_sum_for(kernel_, g_.splits, vecs);
    s.launch(kernel_, vecs * items_per_sum, g_, job.alpha, job.beta, job.c, partials_,
             static_cast<cl_int>(items_per_sum));
  }
}

}  // namespace clvet::blas
