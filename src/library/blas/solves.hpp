// What the triangular solves of levels 2 and 3 share.
#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// A group of solve_matrix solves for at most `leaf` unknowns, in `vecs` vectors of b's columns.
struct SolverSizes {
  std::size_t leaf;
  std::size_t vecs;
  std::size_t rows = 0;  // of a CPU's register block
};

// The largest sizes of solves.cl within the present limits.
inline SolverSizes gpu_solver_sizes(const LaunchSequence& s) {
  constexpr std::size_t vecs = 4;
  const auto local_bytes = [&](std::size_t leaf) {
    return leaf * s.type().real_bytes * ((leaf + 1) * s.type().parts + vecs * s.width());
  };
  return {s.largest_side(64, local_bytes), vecs};
}

// A kernel of solves.cl.
inline Kernel solver(LaunchSequence& s, const char* name) {
  const std::size_t step = s.largest_side(
      32, [&](std::size_t side) { return side * (side + 3) * s.type().number_bytes(); });
  const SolverSizes sizes = gpu_solver_sizes(s);
  return s.kernel(Program::solves, name,
                  {macros_of({{"LEAF", sizes.leaf}, {"VECS", sizes.vecs}, {"STEP", step}})});
}

// The size of the upper part when a triangle is halved: a multiple of `leaf` near the middle.
inline std::size_t upper_half(std::size_t count, std::size_t leaf) {
  return cl::divide_up(count / 2, leaf) * leaf;
}

// b = alpha inverse(a) b
void solve(LaunchSequence& s, Coefficient alpha, const Dense& a, const Dense& b);

}  // namespace clvet::blas
