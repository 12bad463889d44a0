// The product on which all of level 3 rests.
#pragma once

#include "blas/sequence.hpp"

namespace clvet::blas {

// c = alpha a b + beta c. A factor that is marked triangular must have zeros stored in its other
// triangle. Of a c that is not general, only the stored triangle is written.
struct Product {
  Coefficient alpha;
  Dense a;
  Dense b;
  Coefficient beta;
  Dense c;
  // A batch has equal distances between its matrices, or members with scalars of their own.
  Batches batches = {};
  std::span<const Member> members = {};
};

void enqueue(Sequence& s, const Product& product);

}  // namespace clvet::blas
