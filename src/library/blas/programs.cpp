#include "blas/programs.hpp"

#include <sstream>

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

namespace file {
// clang-format off
constexpr std::string_view prelude =
#include "blas/prelude.cl.inc"
    ;
constexpr std::string_view updates =
#include "blas/updates.cl.inc"
    ;
constexpr std::string_view rotations =
#include "blas/rotations.cl.inc"
    ;
constexpr std::string_view reductions =
#include "blas/reductions.cl.inc"
    ;
constexpr std::string_view products =
#include "blas/products.cl.inc"
    ;
constexpr std::string_view solves =
#include "blas/solves.cl.inc"
    ;
constexpr std::string_view symmetric_product =
#include "blas/symmetric_product.cl.inc"
    ;
constexpr std::string_view symmetric_panels =
#include "blas/symmetric_panels.cl.inc"
    ;
constexpr std::string_view systems =
#include "blas/systems.cl.inc"
    ;
constexpr std::string_view solve_matrix_cpu =
#include "blas/solve_matrix_cpu.cl.inc"
    ;
constexpr std::string_view solve_chained =
#include "blas/nvidia/solve_chained.cl.inc"
    ;
constexpr std::string_view copies =
#include "blas/copies.cl.inc"
    ;
constexpr std::string_view triangles =
#include "blas/triangles.cl.inc"
    ;
constexpr std::string_view convolution =
#include "blas/convolution.cl.inc"
    ;
constexpr std::string_view gemm =
#include "blas/gemm.cl.inc"
    ;
constexpr std::string_view gemm_cpu =
#include "blas/gemm_cpu.cl.inc"
    ;
constexpr std::string_view gemm_plain =
#include "blas/gemm_plain.cl.inc"
    ;
constexpr std::string_view gemm_thin =
#include "blas/gemm_thin.cl.inc"
    ;
constexpr std::string_view gemm_split_k =
#include "blas/gemm_split_k.cl.inc"
    ;
constexpr std::string_view gemm_loader =
#include "blas/gemm_loader.cl.inc"
    ;
constexpr std::string_view gemm_fma =
#include "blas/gemm_fma.cl.inc"
    ;
constexpr std::string_view gemm_double_buffer =
#include "blas/gemm_double_buffer.cl.inc"
    ;
constexpr std::string_view gemm_gpu =
#include "blas/gemm_gpu.cl.inc"
    ;
constexpr std::string_view ptx =
#include "blas/nvidia/ptx.cl.inc"
    ;
constexpr std::string_view mbarrier =
#include "blas/nvidia/mbarrier.cl.inc"
    ;
constexpr std::string_view gemm_mma =
#include "blas/nvidia/gemm_mma.cl.inc"
    ;
constexpr std::string_view gemm_cp_async =
#include "blas/nvidia/gemm_cp_async.cl.inc"
    ;
constexpr std::string_view gemm_bulk_copy =
#include "blas/nvidia/gemm_bulk_copy.cl.inc"
    ;
constexpr std::string_view mma_f16 =
#include "blas/nvidia/mma_f16.cl.inc"
    ;
constexpr std::string_view gemm_unaligned =
#include "blas/nvidia/gemm_unaligned.cl.inc"
    ;
constexpr std::string_view gemm_half =
#include "blas/nvidia/gemm_half.cl.inc"
    ;
constexpr std::string_view pad_factors =
#include "blas/nvidia/pad_factors.cl.inc"
    ;
constexpr std::string_view tensor_map =
#include "blas/nvidia/tensor_map.cl.inc"
    ;
constexpr std::string_view hopper_tile =
#include "blas/nvidia/hopper_tile.cl.inc"
    ;
constexpr std::string_view hopper_f16 =
#include "blas/nvidia/hopper_f16.cl.inc"
    ;
constexpr std::string_view hopper_f32 =
#include "blas/nvidia/hopper_f32.cl.inc"
    ;
constexpr std::string_view hopper_f64 =
#include "blas/nvidia/hopper_f64.cl.inc"
    ;
constexpr std::string_view gemm_hopper =
#include "blas/nvidia/gemm_hopper.cl.inc"
    ;
// clang-format on

struct ProgramFiles {
  std::vector<std::string_view> files;  // after prelude.cl
  BinaryRewrite rewrite = nullptr;
};

// In the order of Program.
std::vector<ProgramFiles> programs() {
  return {
      {{updates}},
      {{rotations}},
      {{reductions}},
      {{products}},
      {{symmetric_product}},
      {{symmetric_panels}},
      {{systems, solves}},
      {{systems, solve_matrix_cpu}},
      {{ptx, systems, solve_chained}},
      {{copies}},
      {{triangles}},
      {{convolution}},
      {{gemm, gemm_cpu}},
      {{gemm, gemm_plain}},
      {{gemm, gemm_thin}},
      {{gemm, gemm_split_k}},
      {{gemm, gemm_loader, gemm_fma, gemm_double_buffer, gemm_gpu}},
      {{ptx, gemm, gemm_loader, gemm_fma, gemm_cp_async, gemm_gpu}},
      {{ptx, mbarrier, gemm, gemm_loader, gemm_fma, gemm_bulk_copy, gemm_gpu}},
      {{ptx, gemm, gemm_loader, gemm_mma, gemm_double_buffer, gemm_gpu}},
      {{ptx, gemm, gemm_loader, gemm_mma, gemm_cp_async, gemm_gpu}},
      {{ptx, mbarrier, gemm, gemm_loader, gemm_mma, gemm_bulk_copy, gemm_gpu}},
      {{ptx, gemm, mma_f16, gemm_half}},
      {{ptx, gemm, mma_f16, gemm_unaligned}},
      {{pad_factors}},
      {{ptx, mbarrier, tensor_map, gemm, hopper_tile, hopper_f16, gemm_hopper},
       for_sm90a_with_wgmma},
      {{ptx, mbarrier, tensor_map, gemm, hopper_tile, hopper_f32, gemm_hopper}, for_sm90a},
      {{ptx, mbarrier, tensor_map, gemm, hopper_tile, hopper_f64, gemm_hopper}, for_sm90a},
  };
}

}  // namespace file

void replace_all(std::string& text, std::string_view old_text, std::string_view new_text) {
  for (std::size_t at = text.find(old_text); at != std::string::npos;
       at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
}

struct ProgramSource {
  Source source;
  BinaryRewrite rewrite;
};

const ProgramSource& source_of(Program program) {
  // Never destroyed, since another thread may still be in a call when the process exits.
  static const auto* const sources = [] {
    auto* all = new std::vector<ProgramSource>;
    for (const auto& [files, rewrite] : file::programs()) {
      std::string text(file::prelude);
      for (const std::string_view one : files) {
        text += one;
      }
      all->push_back({Source(std::move(text)), rewrite});
    }
    return all;
  }();
  return sources->at(static_cast<std::size_t>(program));
}

// See SM90A_ONLY and EXIT_ON_SM90 in tensor_map.cl.
constexpr std::string_view sm90a_marker = "// sm_90a: ";
constexpr std::string_view exit_on_sm90 = "exit; // sm_90 only";

// If a comment were missing, the kernel would still build, but would compute nothing.
void require_comment(const std::string& ptx, std::string_view line) {
  if (ptx.find(line) == std::string::npos) {
    throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram",
                      "the compiler dropped the comment in \"" + std::string(line) + "\"");
  }
}

void require_comments(const std::string& ptx, std::initializer_list<const char*> instructions) {
  for (const char* name : instructions) {
    require_comment(ptx, std::string(sm90a_marker) + name);
  }
}

}  // namespace

const std::string& text_of(Program program) {
  return source_of(program).source.text;
}

std::string for_sm90a(std::string ptx) {
  constexpr std::string_view target = ".target sm_90";
  if (ptx.find(target) == std::string::npos) {
    throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram", "its binary is not sm_90 PTX");
  }
  // Assemblers before that of PTX 8.6 scale a tensor map's strides otherwise.
  constexpr std::string_view directive = ".version ";
  const std::size_t version = ptx.find(directive);
  std::pair<int, int> number = {};
  char point = 0;
  if (version != std::string::npos) {
    std::istringstream(ptx.substr(version + directive.size(), 8)) >> number.first >> point >>
        number.second;
  }
  if (number < std::pair(8, 6)) {
    throw OpenclError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram",
                      "its binary is older than PTX 8.6");
  }
  require_comments(ptx, {"tensormap.replace", "tensormap.cp_fenceproxy"});
  require_comment(ptx, exit_on_sm90);
  replace_all(ptx, exit_on_sm90, "");
  replace_all(ptx, ".target sm_90a", target);
  replace_all(ptx, target, ".target sm_90a");
  replace_all(ptx, sm90a_marker, "");
  // setmaxnreg is ignored unless the assembler knows that a group may take all the registers.
  replace_all(ptx, "\n.reqntid", "\n.minnctapersm 1\n.reqntid");
  return ptx;
}

std::string for_sm90a_with_wgmma(std::string ptx) {
  require_comments(ptx,
                   {"wgmma.fence", "wgmma.mma_async", "wgmma.commit_group", "wgmma.wait_group"});
  return for_sm90a(std::move(ptx));
}

BuiltKernel& build_kernel(DeviceKernels& device, Program program, const char* name,
                          std::string options) {
  const auto& [source, rewrite] = source_of(program);
  // No warnings: x86 compilers print one for each wide vector that a function takes.
  options += " -w";
  options += device.has_64_bit_integers ? " -DINDEX_BITS=64" : " -DINDEX_BITS=32";
  if (device.can_round_quotients) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  return device.programs.kernel(source, options, name, rewrite);
}

}  // namespace clvet::blas
