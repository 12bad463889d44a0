// Assembles and builds the BLAS programs.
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

// `options` must define every macro that the program's files expect from the host, except
// INDEX_BITS.
BuiltKernel& build_kernel(DeviceKernels& device, Path path, Program program, const char* name,
                          std::string options);

// Retargets the PTX of gemm_half.cl to sm_90a, and turns its wgmma comments into instructions. If
// the compiler has dropped any of them, throws the OpenclError of a failed build.
std::string uncomment_wgmma(std::string ptx);

}  // namespace clvet::blas
