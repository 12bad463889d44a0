// What the solves for a vector and for a matrix share.
#pragma once

#include "kernels/blas/sequence.hpp"

namespace clvet::blas {

// A kernel of solves.cl.
struct Solver {
  Kernel kernel;
  std::size_t leaf;     // the most unknowns that solve_matrix takes
  std::size_t columns;  // that each of its groups solves for
};

inline Solver solver(Sequence& s, const char* name) {
  constexpr int runs = 4;
  const std::size_t real_bytes = s.type().real_bytes();
  const auto local_bytes = [&](std::size_t leaf) {
    return leaf * real_bytes * ((leaf + 1) * s.type().parts + runs * s.width());
  };
  const int leaf = local_bytes(64) < s.device().local_bytes ? 64 : 32;
  return {
      s.kernel(Program::solves, name, {tuning::text_of({{"LEAF", leaf}, {"RUNS", runs}}, "-D")}),
      static_cast<std::size_t>(leaf), runs * s.lanes()};
}

// Where a triangle is cut: near its middle, after whole leaves.
inline std::size_t upper_half(std::size_t count, std::size_t leaf) {
  return cl::divide_up(count / 2, leaf) * leaf;
}

}  // namespace clvet::blas
