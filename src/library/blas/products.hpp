// Level 2's matrix-vector products.
#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// y = alpha a x + beta y, where no operand is empty. If y is x, the sums go through scratch memory.
struct MatrixVector {
  Coefficient alpha;
  Columns a;
  CheckedVector x;
  Coefficient beta;
  CheckedVector y;
  bool in_place = false;
};

void multiply(LaunchSequence& s, const MatrixVector& p);

// Checks the operands of a triangular product or solve.
std::pair<Columns, CheckedVector> check_in_place(LaunchSequence& s, const untyped::Matrix& a,
                                                 const untyped::Vector& x);

// A GPU's own kernels for a symmetric or Hermitian matrix. Launches nothing, and returns false, if
// they do not suit the product.
bool multiply_symmetric(LaunchSequence& s, const MatrixVector& p);

}  // namespace clvet::blas
