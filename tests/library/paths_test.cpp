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

TEST(Paths, PtxThatHasLostAnyWgmmaInstructionIsABuildFailure) {
  const Strings lines = {".target sm_90", "// sm_90a: wgmma.fence;", "// sm_90a: wgmma.mma_async;",
                         "// sm_90a: wgmma.commit_group;", "// sm_90a: wgmma.wait_group;"};
  EXPECT_EQ(
      blas::uncomment_wgmma(join(lines, "\n")),
      ".target sm_90a\nwgmma.fence;\nwgmma.mma_async;\nwgmma.commit_group;\nwgmma.wait_group;");
  for (std::ptrdiff_t lost = 0; lost < std::ssize(lines); ++lost) {
    Strings rest = lines;
    rest.erase(rest.begin() + lost);
    EXPECT_THAT([&] { blas::uncomment_wgmma(join(rest, "\n")); },
                ::testing::Throws<OpenclError>(
                    ::testing::Property(&OpenclError::code, CL_BUILD_PROGRAM_FAILURE)));
  }
}

}  // namespace
}  // namespace clvet::testing
