// Level 2's matrix-vector products.
#include "blas/products.hpp"

#include <algorithm>
#include <bit>

#include "blas/gemm_job.hpp"
#include "blas/tunables.hpp"
#include "blas/updates.hpp"

namespace clvet::blas {
namespace {

// This constant, enum and struct mirror products.cl.
constexpr std::size_t finish_span = 4096;

enum class LeftOut : cl_int { nothing, unit_diagonal, real_diagonal };

struct Sums {
  cl_ulong length;
  cl_ulong splits;
  cl_ulong first_partial;
  cl_long conjugate;
};
static_assert(has_index_count<Sums>(4));

// One launch over a matrix.
struct Pass {
  Columns a;
  Variant variant = {};
  Kernel kernel = {};
  std::size_t splits = 1;
  std::size_t items_per_sum = 1;
  std::size_t items = 0;  // work-items for each split
};

Pass plan(LaunchSequence& s, const Columns& a, const CheckedVector& x) {
  // Some drivers end a loop after 65535 iterations.
  constexpr std::size_t max_iterations = 1 << 11;
  // With fewer elements than this in a split, scheduling it costs a CPU more than computing it.
  constexpr std::size_t min_cpu_work = 1 << 17;

  Pass pass = {a};
  const KernelConfig config =
      use_config(s, a.transposed ? Tunable::gemv_t : Tunable::gemv_n,
                 {static_cast<std::size_t>(a.desc.rows), static_cast<std::size_t>(a.desc.columns)});
  const std::size_t wanted = s.device().compute_units * config["LOAD"];
  const std::size_t columns = config["COLUMNS"];
  const std::size_t length = a.stored_length(a.transposed ? a.desc.rows : a.desc.columns);
  std::size_t iterations = cl::divide_up(length, columns);
  if (a.transposed) {
    const std::size_t vecs = cl::divide_up(length, s.lanes());
    pass.items_per_sum = std::min(std::bit_ceil(cl::divide_up(vecs, 2)), config["GROUP"]);
    pass.items = cl::divide_up(a.desc.columns, columns) * pass.items_per_sum;
    iterations = cl::divide_up(vecs, pass.items_per_sum);
  } else {
    pass.items = cl::divide_up(a.desc.rows, s.lanes() * config["VECS"]);
  }
  const std::size_t outputs = a.transposed ? a.desc.columns : a.desc.rows;
  // Splitting needs a second launch, which costs about as much as 16 iterations.
  const std::size_t useful =
      s.is_cpu_path() ? outputs * length / min_cpu_work : (iterations > 16 ? iterations / 2 : 1);
  pass.splits = std::max({std::min({wanted / pass.items, useful, iterations}), std::size_t{1},
                          s.is_cpu_path() ? 1 : cl::divide_up(iterations, max_iterations)});
  const bool is_aligned = a.desc.growth == 0 && (!a.transposed || s.is_aligned(x)) &&
                          s.is_aligned(a.buffer, s.lanes(), {a.desc.first, a.desc.step});
  pass.variant = config.variant(is_aligned);
  pass.variant.storage = s.storage_of(a.buffer, x.buffer, {});
  return pass;
}

// Plans the launches for `count` outputs from `first`. A symmetric or Hermitian matrix takes two:
// one over its stored triangle, and one over that triangle's transpose.
std::vector<Pass> plan_all(LaunchSequence& s, const Columns& a, const CheckedVector& x,
                           std::size_t first, std::size_t count) {
  const auto plan_rows = [&](const Columns& all) {
    return plan(s, all.block(first, count, 0, x.size), x);
  };
  if (a.structure == Structure::general || a.structure == Structure::triangular) {
    return {plan_rows(a.unit ? a.without_diagonal() : a)};
  }
  const bool is_hermitian = a.structure == Structure::hermitian;
  Columns mirrored = a.without_diagonal();
  mirrored.transposed = !a.transposed;
  mirrored.conjugate = a.conjugate != is_hermitian;
  return {plan_rows(is_hermitian ? a.without_diagonal() : a), plan_rows(mirrored)};
}

// Computes `count` outputs from `first`. Launches nothing, and returns false, if their partial sums
// would not fit one buffer.
bool multiply_rows(LaunchSequence& s, const MatrixVector& p, std::size_t first, std::size_t count) {
  const Columns& a = p.a;
  const CheckedVector y = p.y.part(first, count);
  std::vector<Pass> passes = plan_all(s, a, p.x, first, count);
  std::size_t splits = 0;
  for (const Pass& pass : passes) {
    splits += pass.splits;
  }
  const LeftOut left_out = a.structure == Structure::hermitian
                               ? LeftOut::real_diagonal
                               : (a.unit ? LeftOut::unit_diagonal : LeftOut::nothing);
  const bool is_direct = splits == 1 && left_out == LeftOut::nothing && !p.in_place;
  const std::size_t bytes = is_direct ? 0 : splits * count * s.type().number_bytes();
  if (bytes > s.max_scratch_bytes() && count > 1) {
    return false;
  }
  for (Pass& pass : passes) {
    pass.kernel =
        s.kernel(Program::products, pass.a.transposed ? "gemv_t" : "gemv_n", pass.variant);
  }
  const Kernel finish =
      is_direct ? Kernel{} : s.kernel(Program::products, "finish_product", passes.front().variant);
  cl_mem partials = is_direct ? nullptr : s.scratch(bytes);
  std::size_t first_partial = 0;
  for (const Pass& pass : passes) {
    // conj(a) x is conj(a conj(x)).
    s.launch(pass.kernel, pass.items * pass.splits, pass.a, p.x.conjugated_if(pass.a.conjugate),
             Sums{count, pass.splits, first_partial, pass.a.conjugate ? 1 : 0}, partials, p.alpha,
             p.beta, y, static_cast<cl_int>(pass.items_per_sum));
    first_partial += pass.splits * count;
  }
  if (!is_direct) {
    // The finishing kernel reads a and x only to add the diagonal's terms.
    const std::size_t start = left_out != LeftOut::nothing ? first : 0;
    const std::size_t items_per_sum = items_per_sum_for(finish, splits, count);
    s.launch(finish, cl::divide_up(count, finish.group > 1 ? 1 : finish_span) * items_per_sum,
             a.block(start, count, start, count), p.x.part(start, count), Sums{count, splits, 0, 0},
             partials, p.alpha, p.beta, y, static_cast<cl_int>(items_per_sum), left_out);
  }
  return true;
}

// On a GPU, a dense product that would be split, and so take two launches, takes one as a thin
// GEMM. Only a very large matrix streams faster through the kernels here.
bool multiply_as_gemm(LaunchSequence& s, const MatrixVector& p) {
  constexpr std::size_t most_numbers = 1 << 26;
  const Columns& a = p.a;
  const bool is_dense = a.structure == Structure::general && a.desc.growth == 0 &&
                        a.desc.below >= a.desc.rows && a.desc.above >= a.desc.columns;
  if (s.is_cpu_path() || s.device().runs_on_cpu || !is_dense ||
      p.x.size * p.y.size >= most_numbers) {
    return false;
  }
  const Dense stored = {a.buffer,
                        static_cast<std::size_t>(a.desc.rows),
                        static_cast<std::size_t>(a.desc.columns),
                        {a.desc.first, 1, a.desc.step, a.conjugate ? 1 : 0}};
  const Dense x = {p.x.buffer, p.x.size, 1, {p.x.desc.first, p.x.desc.step, 0, p.x.desc.conjugate}};
  const Dense y = {
      p.y.buffer, p.y.size, 1, {p.y.desc.first, p.y.desc.step, p.y.desc.step == 1 ? 0 : 1}};
  const Job job = job_of(s, {p.alpha, a.transposed ? stored.transposed() : stored, x, p.beta, y});
  bool is_done = false;
  s.fit([&] { is_done = run_thin(s, job); });
  return is_done;
}

}  // namespace

void multiply(LaunchSequence& s, const MatrixVector& p) {
  // While the tuner vets a choice for the kernels here, they serve every product.
  const std::optional<Tunable> forced = forced_kernel(s);
  if (forced != Tunable::gemv_n && forced != Tunable::gemv_t &&
      (multiply_symmetric(s, p) || multiply_as_gemm(s, p))) {
    return;
  }
  // In place, first overwrite the elements of x that the remaining outputs do not need.
  const bool from_the_end = p.in_place && p.a.lower != p.a.transposed;
  for (std::size_t done = 0, count = p.y.size; done < p.y.size;) {
    count = std::min(count, p.y.size - done);
    bool has_fitted = false;
    s.fit([&] {
      has_fitted = multiply_rows(s, p, from_the_end ? p.y.size - done - count : done, count);
    });
    if (has_fitted) {
      done += count;
    } else {
      count = cl::divide_up(count, 2);
    }
  }
}

std::pair<Columns, CheckedVector> check_in_place(LaunchSequence& s, const untyped::Matrix& a,
                                                 const untyped::Vector& x) {
  require_structure(a, "a", {Structure::triangular});
  require_equal(x.size, a.columns, "x.size", "a.columns");
  require_output(x.conjugate, "x");
  return {s.check().columns(a, "a"), s.check().vector(x, "x")};
}

void untyped::gemv(const Request& request, Scalar alpha, const Matrix& a, const Vector& x,
                   Scalar beta, const Vector& y) {
  LaunchSequence s(request, MixedTypes::taken);
  require_equal(x.size, a.columns, "x.size", "a.columns");
  require_equal(y.size, a.rows, "y.size", "a.rows");
  require_output(y.conjugate, "y");
  const Columns as = s.check().columns(a, "a", s.type().is_narrow(0));
  const CheckedVector xs = s.check().vector(x, "x", 0, s.type().is_narrow(1));
  const CheckedVector ys = s.check().vector(y, "y");
  // The reference leaves y alone if x is empty, whatever beta is.
  if (xs.size > 0 && s.rounded(alpha) == 0.0) {
    enqueue(s, Update{.beta = s.rounded(beta), .z = ys});
  } else if (xs.size > 0 && ys.size > 0) {
    multiply(s, {s.rounded(alpha), as, xs, s.rounded(beta), ys});
  }
  s.finish();
}

void untyped::trmv(const Request& request, const Matrix& a, const Vector& x) {
  LaunchSequence s(request);
  const auto [as, xs] = check_in_place(s, a, x);
  if (xs.size > 0) {
    multiply(s, {1, as, xs, 0, xs, true});
  }
  s.finish();
}

}  // namespace clvet::blas
