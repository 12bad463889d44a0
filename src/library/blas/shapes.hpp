// The tunable kernels: their knobs, and the values that are shipped.
#pragma once

#include "blas/sequence.hpp"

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

class TileConfig {
 public:
  explicit TileConfig(const tuning::Store::Entry& entry) : entry_(&entry) {}

  std::size_t operator[](std::string_view knob) const { return entry_->choice.find(knob)->second; }
  bool serves_every_size() const { return entry_->serves_every_size; }
  // False if the limits are too low for any form of the kernel.
  bool fits() const { return entry_->fits; }
  // With the group of its knob GROUP, if it has one.
  Variant variant(bool is_aligned = false) const;

 private:
  const tuning::Store::Entry* entry_;
};

// For weighing a kernel against others.
TileConfig shape_of(const Sequence& sequence, Tunable kernel, const tuning::Extent& extent);
// For launching it.
TileConfig use_shape(const Sequence& sequence, Tunable kernel, const tuning::Extent& extent);

// The reals in a run of gemm_gpu.cl.
int gemm_width(const TypeInfo& type);

}  // namespace clvet::blas
