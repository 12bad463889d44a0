// What the solves for a vector and for a matrix share.
#pragma once

#include "blas/sequence.hpp"

namespace clvet::blas {

// The runs of b's columns that a group of solve_matrix solves for.
constexpr int solver_runs = 4;

// The most unknowns that solve_matrix takes within the present limits.
inline std::size_t solver_leaf(const Sequence& s) {
  return s.largest_side(64, [&](std::size_t leaf) {
    return leaf * s.type().real_bytes() * ((leaf + 1) * s.type().parts + solver_runs * s.width());
  });
}

// A kernel of solves.cl.
inline Kernel solver(Sequence& s, const char* name) {
  const std::size_t step = s.largest_side(
      32, [&](std::size_t side) { return side * (side + 3) * s.type().number_bytes(); });
  const Choice choice = {{"LEAF", static_cast<int>(solver_leaf(s))},
                         {"RUNS", solver_runs},
                         {"STEP", static_cast<int>(step)}};
  return s.kernel(Program::solves, name, {tuning::text_of(choice, "-D")});
}

// Where a triangle is cut: near its middle, after whole leaves.
inline std::size_t upper_half(std::size_t count, std::size_t leaf) {
  return cl::divide_up(count / 2, leaf) * leaf;
}

}  // namespace clvet::blas
