// The copies that make a product's factors fit gemm_hopper.cl.
#pragma once

#include "blas/gemm_job.hpp"

namespace clvet::blas {

// Which factors are copied to scratch memory first, and the bytes of those copies.
struct FactorCopies {
  std::array<bool, 2> is_copied = {};
  std::size_t bytes = 0;
};

// Empty if the job is better left to another kernel. `is_tuned` says that a tile has been chosen.
std::optional<FactorCopies> copies_for(const LaunchSequence& s, const Job& job, bool is_tuned);

// Launches the copies, and makes them the job's factors.
void make_copies(LaunchSequence& s, Job& job, const FactorCopies& copies);

}  // namespace clvet::blas
