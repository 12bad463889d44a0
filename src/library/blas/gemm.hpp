// The matrix product that every level 3 routine uses.
#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// c = alpha a b + beta c. A factor that is marked triangular must have zeros stored in its other
// triangle. If c is not general, only its stored triangle is written.
struct Product {
  Coefficient alpha;
  Dense a;
  Dense b;
  Coefficient beta;
  Dense c;
  // A batch has either constant strides between its matrices, or a list of entries.
  Batches batches = {};
  std::span<const BatchEntry> entries = {};
};

void enqueue(LaunchSequence& s, const Product& product);
// The same for general matrices with no entries. A CPU multiplies by one row or column as gemv
// does, since packing the matrix would take longer than that.
void enqueue_gemm(LaunchSequence& s, const Product& product);

}  // namespace clvet::blas
