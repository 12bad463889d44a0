// The sources of the BLAS programs, and their building.
#pragma once

#include "blas/operands.hpp"
#include "runtime/device_kernels.hpp"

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
BuiltKernel& build_kernel(DeviceKernels& device, Path path, Program program, const char* name,
                          std::string options);

// The PTX of gemm_half.cl for sm_90a, with the instructions that passed through the compiler as
// comments. Throws the OpenclError of a failed build if any of them did not.
std::string uncover_wgmma(std::string ptx);

}  // namespace clvet::blas
