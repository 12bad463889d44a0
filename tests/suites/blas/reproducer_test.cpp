#include <gmock/gmock.h>

#include "suites/blas/fakes.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

// Returns the command that runs it.
std::string build_reproducer(const std::string& arguments, const Variables& variables = {}) {
  std::string program = shell_quote((scratch() / "repro").string());
  const Outcome written = clvet(fmt::format("repro {} -o {}.c", arguments, program), variables);
  EXPECT_EQ(written.status, 0) << written.text();
  const Outcome built = shell(fmt::format("cc -Wall -Werror {0}.c -o {0} -lOpenCL", program));
  EXPECT_EQ(built.status, 0) << built.text();
  return program;
}

TEST(BlasReproducer, FailsWhereTheDefectIsAndNowhereElse) {
  for (const auto& [defect, selector] :
       {std::pair{"dropped_term", "gemm/inputs=exact/layout=row/trans=tn"},
        {"overrun", "axpy/inputs=exact"},
        {"refusal", "axpy/inputs=random"},
        {"crash", "axpy/inputs=random"},
        {"no_event", "axpy/inputs=exact"},
        {"wrong_status", "gemm/broken=ld_b"}}) {
    const Variables planted = {{"FAKE_CLBLAS_DEFECT", defect}};
    const std::string program = build_reproducer(
        fmt::format("blas/{}/type=f32 --impl {}", selector, fake("clblas")), planted);
    EXPECT_EQ(shell(program, planted).status, 1) << defect;
    EXPECT_EQ(shell(program).status, 0) << defect;
  }
}

TEST(BlasReproducer, CallsALibraryOnTheHost) {
  for (const auto& [defect, selector] : {std::pair{"forward_only", "axpy/type=f32/inputs=exact"},
                                         {"unscaled_norm", "nrm2/type=f32/inputs=extreme"},
                                         {"stalled_sum", "dot/type=f32/inputs=long_sum"},
                                         {"last_tie", "amax/type=f32/inputs=exact"}}) {
    const Variables planted = {{"FAKE_CBLAS_DEFECT", defect}};
    const std::string program =
        build_reproducer(fmt::format("blas/{} --impl {}", selector, fake("cblas")), planted);
    EXPECT_EQ(shell(program, planted).status, 1) << defect;
    EXPECT_EQ(shell(program).status, 0) << defect;
  }
}

TEST(BlasReproducer, ShowsADefectOfClblast) {
  const Outcome run = shell(build_reproducer("blas/gemv/type=f32/inputs=beta_zero --impl clblast"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, ::testing::ContainsRegex("got +-?nan"));
}

TEST(ReleaseBlasReproducer, ShowsThatClblastsSumOfHalvesStalls) {
  const TestDriver& intel = driver("intel");
  const std::string arguments =
      "blas/gemv/type=f16/inputs=long_sum/layout=col/trans=n --impl clblast";
  const Outcome check = clvet("check " + arguments, intel.variables);
  if (const std::string path = check.header["libraries/0/path"]; !path.ends_with(".1.5.3")) {
    GTEST_SKIP() << "the defect is known in CLBlast 1.5.3, and this is " << path;
  }
  EXPECT_EQ(check.record("gemv")["got"], "512") << check.text();
  EXPECT_EQ(check.record("gemv")["basis"], "policy");
  const Outcome run = shell(build_reproducer(arguments, intel.variables), intel.variables);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, ::testing::ContainsRegex("got +512"));
}

}  // namespace
}  // namespace clvet::testing
