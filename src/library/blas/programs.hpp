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
  symmetric_product,
  symmetric_panels,
  solves,
  solve_matrix_cpu,
  solve_chained,
  copies,
  triangles,
  convolution,
  gemm_cpu,
  gemm_plain,
  gemm_thin,
  gemm_split_k,
  // gemm_gpu.cl with each pipeline, multiplying in plain OpenCL C and then with mma.sync.
  gemm_double_buffer,
  gemm_cp_async,
  gemm_bulk_copy,
  gemm_double_buffer_mma,
  gemm_cp_async_mma,
  gemm_bulk_copy_mma,
  gemm_half,
  gemm_unaligned,
  pad_factors,
  gemm_hopper_f16,
  gemm_hopper_f32,
  gemm_hopper_f64,
};

// The program's files, joined.
const std::string& text_of(Program program);

// `options` must define every macro that the program's files expect from the host, except
// INDEX_BITS.
BuiltKernel& build_kernel(DeviceKernels& device, Program program, const char* name,
                          std::string options);

// Retargets the PTX of gemm_hopper.cl to sm_90a, and turns its marked comments into instructions.
// If the compiler has dropped any of them, throws the OpenclError of a failed build.
std::string for_sm90a(std::string ptx);
// The same for a kernel that also has wgmma.
std::string for_sm90a_with_wgmma(std::string ptx);

}  // namespace clvet::blas
