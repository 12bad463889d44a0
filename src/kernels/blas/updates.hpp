#pragma once

#include "kernels/blas/sequence.hpp"

namespace clvet::blas {

// z = alpha x y + beta z, element by element. An x or y that is absent is left out, and so is z
// where beta is zero.
struct Update {
  Coefficient alpha = 0;
  std::optional<CheckedVector> x = {};
  std::optional<CheckedVector> y = {};
  Coefficient beta = 0;
  CheckedVector z;
  // A batch has equal distances between its vectors, or members.
  std::size_t batches = 1;
  cl_long x_distance = 0;
  cl_long z_distance = 0;
  std::span<const Member> members = {};
};

void enqueue(Sequence& s, const Update& update);

// A kernel of updates.cl, and how many numbers of a vector each of its work-items takes.
struct UpdateKernel {
  Kernel kernel;
  std::size_t span;
  std::size_t columns;
};

UpdateKernel update_kernel(Sequence& s, const char* name, bool is_aligned);

}  // namespace clvet::blas
