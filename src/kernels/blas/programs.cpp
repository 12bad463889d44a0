#include "kernels/blas/programs.hpp"

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

// clang-format off
constexpr std::string_view prelude =
#include "blas/prelude.cl.inc"
    ;

// In the order of Program.
constexpr std::array<std::string_view, 12> bodies = {
#include "blas/updates.cl.inc"
    ,
#include "blas/rotations.cl.inc"
    ,
#include "blas/reductions.cl.inc"
    ,
#include "blas/products.cl.inc"
    ,
#include "blas/solves.cl.inc"
    ,
#include "blas/copies.cl.inc"
    ,
#include "blas/triangles.cl.inc"
    ,
#include "blas/convolution.cl.inc"
    ,
#include "blas/gemm.cl.inc"
#include "blas/gemm_cpu.cl.inc"
    ,
#include "blas/gemm.cl.inc"
#include "blas/gemm_gates.cl.inc"
#include "blas/gemm_gpu.cl.inc"
#include "blas/gemm_slices.cl.inc"
    ,
#include "blas/gemm.cl.inc"
#include "blas/gemm_gates.cl.inc"
#include "blas/gemm_half.cl.inc"
    ,
#include "blas/gemm.cl.inc"
#include "blas/gemm_plain.cl.inc"
};
// clang-format on

void replace_all(std::string& text, std::string_view old_text, std::string_view new_text) {
  for (std::size_t at = text.find(old_text); at != std::string::npos;
       at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
}

// See HIDDEN in gemm_half.cl.
cl::Program uncover_wgmma(const DeviceKernels& device, cl_program built) {
  std::string ptx = cl::binary_of(built, device.device);
  constexpr std::string_view target = ".target sm_90";
  if (ptx.find(target) == std::string::npos) {
    throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram", "its binary is not sm_90 PTX");
  }
  replace_all(ptx, ".target sm_90a", target);
  replace_all(ptx, target, ".target sm_90a");
  replace_all(ptx, "// sm_90a: ", "");
  return cl::build_binary(device.context, device.device, ptx);
}

}  // namespace

cl_kernel build_kernel(DeviceKernels& device, Program program, const char* name,
                       std::string options) {
  const std::string_view body = bodies.at(static_cast<std::size_t>(program));
  // No warnings: x86 compilers print one for each wide vector that a function takes.
  options += " -w";
  if (device.can_round_quotients) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  return device.cache.kernel(body, options, name, [&] {
    cl::Program built = cl::build_program(device.context, device.device,
                                          std::string(prelude).append(body), options);
    const bool has_wgmma = program == Program::gemm_half && device.blas_path == Path::hopper;
    return has_wgmma ? uncover_wgmma(device, built.get()) : std::move(built);
  });
}

}  // namespace clvet::blas
