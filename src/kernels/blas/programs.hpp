// The sources of the BLAS programs, and their building.
#pragma once

#include "kernels/blas/operands.hpp"
#include "kernels/device_kernels.hpp"

namespace clvet::blas {

enum class Program {
  updates,
  rotations,
  reductions,
  products,
  solves,
  copies,
  triangles,
  convolution,
  gemm_cpu,
  gemm_gpu,
  gemm_half,
  gemm_plain,
};

// `options` defines all that the program's files ask the host for.
cl_kernel build_kernel(DeviceKernels& device, Program program, const char* name,
                       std::string options);

}  // namespace clvet::blas
