#pragma once

#include "blas/sequence.hpp"

namespace clvet::blas {

// b = alpha a, with all that a's structure implies written out.
void copy_matrix(Sequence& s, Coefficient alpha, Dense a, Dense b);

// A general copy in scratch memory.
Dense copied(Sequence& s, const Dense& a, bool by_rows);

}  // namespace clvet::blas
