// What the triangular solves of levels 2 and 3 share.
#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// A group of solve_matrix solves for this many vectors of b's columns.
constexpr int solver_vecs = 4;

// The most unknowns that solve_matrix takes within the present limits.
inline std::size_t solver_leaf(const LaunchSequence& s) {
  return s.largest_side(64, [&](std::size_t leaf) {
    return leaf * s.type().real_bytes() * ((leaf + 1) * s.type().parts + solver_vecs * s.width());
  });
}

// A kernel of solves.cl.
inline Kernel solver(LaunchSequence& s, const char* name) {
  const std::size_t step = s.largest_side(
      32, [&](std::size_t side) { return side * (side + 3) * s.type().number_bytes(); });
  const Choice choice = {{"LEAF", static_cast<int>(solver_leaf(s))},
                         {"VECS", solver_vecs},
                         {"STEP", static_cast<int>(step)}};
  return s.kernel(Program::solves, name, {tuning::text_of(choice, "-D")});
}

// The size of the upper part when a triangle is halved: a multiple of `leaf` near the middle.
inline std::size_t upper_half(std::size_t count, std::size_t leaf) {
  return cl::divide_up(count / 2, leaf) * leaf;
}

}  // namespace clvet::blas
