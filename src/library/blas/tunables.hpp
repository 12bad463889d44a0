// The tunable kernels: their knobs, and the values that are shipped.
#pragma once

#include "blas/launch_sequence.hpp"

namespace clvet::blas {

// An upper bound on the size of a Partial, which reductions.cl asserts.
constexpr int max_partial_bytes = 40;

enum class Tunable {
  update,
  reduce,
  gemv_n,
  gemv_t,
  gemm_cpu,
  gemm_large,
  gemm_medium,
  gemm_small,
  gemm_half,
  gemm_thin,
  gemm_hopper,
};

// The values of one kernel's knobs: the shipped ones, or those of a tuning file.
class KernelConfig {
 public:
  explicit KernelConfig(const tuning::Store::Entry& entry) : entry_(&entry) {}

  std::size_t operator[](std::string_view knob) const { return entry_->choice.find(knob)->second; }
  bool serves_every_size() const { return entry_->serves_every_size; }
  // False if no choice of the knobs fits the limits.
  bool fits() const { return entry_->fits; }
  // The build options for this choice. The group size is the knob GROUP, if there is one.
  Variant variant(bool is_aligned = false) const;

 private:
  const tuning::Store::Entry* entry_;
};

// The kernel's knobs for a problem of this extent, to compare it with other kernels.
KernelConfig config_of(const LaunchSequence& s, Tunable kernel, const tuning::Extent& extent);
// The same, for a kernel that will be launched. The tuner is told of the use.
KernelConfig use_config(const LaunchSequence& s, Tunable kernel, const tuning::Extent& extent);

// The kernel that the tuner is vetting, which then serves every problem that it can.
std::optional<Tunable> forced_kernel(const LaunchSequence& s);

// Whether gemm_gpu.cl may load with cp.async. That cannot convert, and halves must become floats
// on their way to local memory.
bool has_cp_async(const LaunchSequence& s);

// The reals in a Vec of gemm_gpu.cl.
int gemm_width(const TypeInfo& type);

}  // namespace clvet::blas
