// No CPU driver can build NVIDIA's kernels, and on a GPU one that does not build is replaced by a
// slower one, with the right results. So Clang, on which NVIDIA's compiler is based, reads each.
#include <gmock/gmock.h>

#include "blas/programs.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using blas::Program;

struct NvidiaBuild {
  Program program;
  std::size_t part_bytes;
  std::string macros;
};

std::vector<NvidiaBuild> nvidia_builds() {
  const std::string fma = "ITEM_M=8 ITEM_N=8 MMA=0 TILE_K=16 TILE_M=128 TILE_N=64 GROUP=128 ";
  const std::string mma = "ITEM_M=8 ITEM_N=8 TILE_K=16 TILE_M=128 TILE_N=128 GROUP=256 ";
  const std::string cp_async = "LOAD_MODE=1 STAGES=3 ASYNCHRONOUS=1 A_ALONG_K=1";
  const std::string bulk_copy = "LOAD_MODE=2 STAGES=4 ASYNCHRONOUS=1";
  const std::string hopper = "TILE_N=128 STAGES=7 SLABS=1 GROUP=384 ";
  return {
      {Program::solve_chained, 4, "BLOCK=64 GROUP=256"},
      {Program::gemm_cp_async, 4, fma + cp_async},
      {Program::gemm_bulk_copy, 4, fma + bulk_copy},
      {Program::gemm_double_buffer_mma, 8, mma + "MMA=1 LOAD_MODE=0 STAGES=2 ASYNCHRONOUS=0"},
      {Program::gemm_cp_async_mma, 8, mma + "MMA=1 " + cp_async},
      {Program::gemm_bulk_copy_mma, 8, mma + "MMA=2 " + bulk_copy},
      {Program::gemm_half, 2, "STAGES=3 TILE_K=16 GROUP=256 WIDTH=8"},
      {Program::gemm_unaligned, 2, "TILE=64 GROUP=256 A_PAIRS=1 B_PAIRS=1 C_PAIRS=1"},
      {Program::gemm_unaligned, 2, "TILE=32 GROUP=512 A_PAIRS=0 B_PAIRS=0 C_PAIRS=0"},
      {Program::pad_factors, 2, "GROUP=256"},
      {Program::gemm_hopper_f16, 2, hopper + "TILE_M=128 WARPS_M=1 WARPS_N=8 COPIES_C=0"},
      {Program::gemm_hopper_f32, 4, hopper + "TILE_M=256 WARPS_M=4 WARPS_N=2 COPIES_C=1"},
      {Program::gemm_hopper_f64, 8, hopper + "TILE_M=128 WARPS_M=2 WARPS_N=4 COPIES_C=1"},
  };
}

// Whatever version it is asked for, NVIDIA's compiler has OpenCL C 2.0's generic address space.
// There a plain pointer does not convert to an array parameter, which is private.
Outcome compile_for_nvidia(const std::string& source, const NvidiaBuild& build) {
  std::string command =
      "clang -fsyntax-only -w -target nvptx64-nvidia-nvcl -cl-std=CL2.0 -Xclang -cl-ext=+all "
      "-cl-no-stdinc -include opencl-c.h " +
      shell_quote(write_file("program.cl", source));
  // Of two definitions, the later holds.
  const std::string macros = fmt::format(
      "A_BYTES={0} B_BYTES={0} PART_BYTES={0} PARTS=1 WIDTH={1} ALIGNED=1 ELEMENTS_ALIGNED=1 "
      "INDEX_BITS=64 A_ALONG_K=0 B_ALONG_K=0 {2}",
      build.part_bytes, build.part_bytes == 8 ? 2 : 4, build.macros);
  for (const std::string& macro : split(macros, ' ')) {
    command += " -D" + macro;
  }
  return shell(command);
}

class NvidiaSources : public ::testing::Test {
 protected:
  void SetUp() override {
    if (shell("clang --version").status != 0) {
      GTEST_SKIP() << "Clang is not installed";
    }
  }
};

TEST_F(NvidiaSources, AllCompile) {
  for (const NvidiaBuild& build : nvidia_builds()) {
    const Outcome compiled = compile_for_nvidia(blas::text_of(build.program), build);
    EXPECT_EQ(compiled.status, 0) << build.macros << "\n" << compiled.text();
  }
}

TEST_F(NvidiaSources, APointerThatIsPassedAsAnArrayDoesNot) {
  const NvidiaBuild build = nvidia_builds().front();
  const Outcome compiled = compile_for_nvidia(
      blas::text_of(build.program) + "void f(float a[8]) {} void g(float* p) { f(p); }", build);
  EXPECT_NE(compiled.status, 0);
  EXPECT_THAT(compiled.err, ::testing::HasSubstr("changes address space"));
}

}  // namespace
}  // namespace clvet::testing
