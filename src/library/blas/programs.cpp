#include "blas/programs.hpp"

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
#include "blas/nvidia/mbarrier.cl.inc"
#include "blas/gemm_gpu.cl.inc"
#include "blas/gemm_split_k.cl.inc"
    ,
#include "blas/gemm.cl.inc"
#include "blas/nvidia/mbarrier.cl.inc"
#include "blas/nvidia/gemm_half.cl.inc"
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

const Source& source_of(Program program) {
  // Never destroyed, since another thread may still be in a call when the process exits.
  static const auto* const sources = [] {
    auto* all = new std::vector<Source>;
    for (const std::string_view body : bodies) {
      all->emplace_back(std::string(prelude).append(body));
    }
    return all;
  }();
  return sources->at(static_cast<std::size_t>(program));
}

}  // namespace

// See SM90A_ONLY in gemm_half.cl.
std::string uncomment_wgmma(std::string ptx) {
  constexpr std::string_view target = ".target sm_90";
  constexpr std::string_view marker = "// sm_90a: ";
  if (ptx.find(target) == std::string::npos) {
    throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram", "its binary is not sm_90 PTX");
  }
  // If an instruction were missing, the kernel would still build, but would compute zeros.
  for (const std::string name :
       {"wgmma.fence", "wgmma.mma_async", "wgmma.commit_group", "wgmma.wait_group"}) {
    if (ptx.find(std::string(marker) + name) == std::string::npos) {
      throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram",
                        "the compiler dropped the comment that carries " + name);
    }
  }
  replace_all(ptx, ".target sm_90a", target);
  replace_all(ptx, target, ".target sm_90a");
  replace_all(ptx, marker, "");
  return ptx;
}

BuiltKernel& build_kernel(DeviceKernels& device, Path path, Program program, const char* name,
                          std::string options) {
  const Source& source = source_of(program);
  // No warnings: x86 compilers print one for each wide vector that a function takes.
  options += " -w";
  options += device.has_64_bit_integers ? " -DINDEX_BITS=64" : " -DINDEX_BITS=32";
  if (device.can_round_quotients) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  const bool uses_wgmma = program == Program::gemm_half && path == Path::hopper;
  return device.programs.kernel(source, options, name, uses_wgmma ? uncomment_wgmma : nullptr);
}

}  // namespace clvet::blas
