#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// z = alpha x y + beta z, element by element. An x or y that is absent is left out, and so is z
// where beta is zero.
struct Update {
  Coefficient alpha = 0;
  std::optional<CheckedVector> x = {};
  std::optional<CheckedVector> y = {};
  Coefficient beta = 0;
  CheckedVector z;
  // A batch has either constant distances between its vectors, or a list of entries.
  std::size_t batches = 1;
  cl_long x_distance = 0;
  cl_long z_distance = 0;
  std::span<const BatchEntry> entries = {};
};

void enqueue(LaunchSequence& s, const Update& update);

}  // namespace clvet::blas
