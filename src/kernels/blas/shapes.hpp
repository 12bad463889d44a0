// The tunable kernels: their knobs, and the values that are shipped.
#pragma once

#include "kernels/blas/sequence.hpp"

namespace clvet::blas {

enum class Tunable {
  update,
  reduce,
  across,
  down,
  gemm_cpu,
  gemm_large,
  gemm_medium,
  gemm_small,
  gemm_half,
};

// For weighing a kernel against others.
const tuning::Store::Entry& shape_entry(const Sequence& sequence, Tunable kernel);
// For launching it.
const Choice& use_shape(const Sequence& sequence, Tunable kernel);

// The reals in a run of gemm_gpu.cl, and the work-items in its group.
int gemm_width(const TypeInfo& type);
int gemm_group(const Choice& shape);

}  // namespace clvet::blas
