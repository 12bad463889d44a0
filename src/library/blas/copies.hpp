#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// b = alpha a. If a stores one triangle, b gets the whole matrix that it stands for.
void copy_matrix(LaunchSequence& s, Coefficient alpha, Dense a, Dense b);

// Returns a whole (general) copy of `a` in scratch memory.
Dense copied(LaunchSequence& s, const Dense& a, bool by_rows);

}  // namespace clvet::blas
