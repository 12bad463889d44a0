// Level 3's triangular solve.
#include <algorithm>

#include "blas/gemm.hpp"
#include "blas/solves.hpp"

namespace clvet::blas {
namespace {

// The largest sizes of solve_matrix_cpu.cl within the present limits.
SolverSizes cpu_solver_sizes(const LaunchSequence& s) {
  // The register block takes half of the 32 registers of AVX-512, or of the 16 that others may
  // have.
  const std::size_t rows = std::min<std::size_t>(s.device().vector_bytes == 64 ? 8 : 4, s.lanes());
  const std::size_t vecs = rows < 4 ? 4 : 2;
  const std::size_t leaf = s.largest_side(
      256, [&](std::size_t side) { return side * (vecs + 1) * s.width() * s.type().real_bytes; });
  return {leaf, vecs, std::min(rows, leaf)};
}

struct LeafSolver {
  Kernel kernel;
  SolverSizes sizes;
};

LeafSolver leaf_solver(LaunchSequence& s) {
  if (!s.is_cpu_path()) {
    return {solver(s, "solve_matrix"), gpu_solver_sizes(s)};
  }
  const SolverSizes sizes = cpu_solver_sizes(s);
  return {s.kernel(Program::solve_matrix_cpu, "solve_matrix",
                   {macros_of({{"LEAF", sizes.leaf}, {"VECS", sizes.vecs}, {"ROWS", sizes.rows}})}),
          sizes};
}

// How many unknowns one launch of solve_matrix takes. The kernel must be built to know that.
std::size_t fitted_leaf(LaunchSequence& s) {
  std::size_t leaf = 0;
  s.fit([&] { leaf = leaf_solver(s).sizes.leaf; });
  return leaf;
}

// b = alpha inverse(a) b, for the `count` rows from `first`.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
void solve_rows(LaunchSequence& s, std::size_t leaf, Coefficient alpha, const Dense& a,
                const Dense& b, std::size_t first, std::size_t count) {
  const auto rows = [&](std::size_t top, std::size_t height) {
    return b.block(top, height, 0, b.columns);
  };
  if (count <= leaf) {
    // An upper triangle is a lower one if it is read backwards from its last element.
    const std::size_t start = a.lower ? first : first + count - 1;
    Dense block = a.block(start, count, start, count);
    Dense unknowns = rows(start, count);
    for (cl_long* step : {&block.desc.row_step, &block.desc.column_step, &unknowns.desc.row_step}) {
      *step *= a.lower ? 1 : -1;
    }
    return s.fit([&] {
      const auto [kernel, sizes] = leaf_solver(s);
      if (sizes.leaf < count) {
        throw OpenclError(CL_OUT_OF_RESOURCES, "fitting a kernel to local memory");
      }
      s.launch(kernel, cl::divide_up(b.columns, sizes.vecs * s.lanes()) * kernel.group,
               static_cast<cl_int>(count), cl_ulong{b.columns}, a.unit, block, alpha, unknowns);
    });
  }
  const std::size_t upper = upper_half(count, leaf);
  const std::size_t early = a.lower ? first : first + upper;
  const std::size_t late = a.lower ? first + upper : first;
  const std::size_t found = a.lower ? upper : count - upper;
  solve_rows(s, leaf, alpha, a, b, early, found);
  enqueue(s, Product{-1, a.block(late, count - found, early, found), rows(early, found), alpha,
                     rows(late, count - found)});
  solve_rows(s, leaf, 1, a, b, late, count - found);
}

}  // namespace

void solve(LaunchSequence& s, Coefficient alpha, const Dense& a, const Dense& b) {
  solve_rows(s, fitted_leaf(s), alpha, a, b, 0, b.rows);
}

}  // namespace clvet::blas
