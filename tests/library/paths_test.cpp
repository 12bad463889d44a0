// What happens where one of NVIDIA's paths cannot be built.
#include <gmock/gmock.h>

#include "blas/programs.hpp"
#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

TEST(Paths, TheSummaryAndTheResultsNameTheOneThatRanAfterAFallBack) {
  const Outcome run =
      clvet("check blas/gemm/type=f32/inputs=minimal --largest 7", {{"CLVET_BLAS_PATH", "ampere"}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.record("blas/")["path"], "gpu");
  EXPECT_THAT(run.out, HasSubstr("the ampere path did not build, so the gpu path runs"));
}

void expect_build_failure(const Strings& ptx) {
  EXPECT_THAT([&] { blas::for_sm90a_with_wgmma(join(ptx, "\n")); },
              ::testing::Throws<OpenclError>(
                  ::testing::Property(&OpenclError::code, CL_BUILD_PROGRAM_FAILURE)));
}

TEST(Paths, PtxThatIsTooOldOrHasLostAnInstructionIsABuildFailure) {
  const Strings instructions = {"tensormap.replace", "tensormap.cp_fenceproxy", "wgmma.fence",
                                "wgmma.mma_async",   "wgmma.commit_group",      "wgmma.wait_group"};
  Strings lines = {".version 9.0", ".target sm_90", "exit; // sm_90 only"};
  for (const std::string& instruction : instructions) {
    lines.push_back("// sm_90a: " + instruction);
  }
  EXPECT_EQ(blas::for_sm90a_with_wgmma(join(lines, "\n")),
            ".version 9.0\n.target sm_90a\n\n" + join(instructions, "\n"));
  for (std::ptrdiff_t lost = 0; lost < std::ssize(lines); ++lost) {
    Strings rest = lines;
    rest.erase(rest.begin() + lost);
    expect_build_failure(rest);
  }
  lines.front() = ".version 8.5";
  expect_build_failure(lines);
}

}  // namespace
}  // namespace clvet::testing
