#include <gmock/gmock.h>

#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::string fake() {
  return "clblas:" + shell_quote(built("tests/libfake_clblas.so"));
}

Variables fake_log() {
  return {{"FAKE_CLBLAS_LOG", scratch() / "events"}};
}

std::ptrdiff_t events(const std::string& name) {
  const Words lines = lines_of(read_file(scratch() / "events"));
  return std::count(lines.begin(), lines.end(), name);
}

TEST(Blas, ClblastPassesAgainstTheOracle) {
  const Outcome run =
      clvet("check blas/axpy blas/gemm/layout=col/trans=nt blas/gemm/inputs=errors");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(19));
  EXPECT_EQ(run.header["libraries/0/name"], "clblast");
  EXPECT_THAT(run.header["libraries/0/path"], HasSubstr("libclblast.so."));
}

TEST(Blas, HostBlasRaisesNoFalseAlarm) {
  const Outcome run = clvet("check blas/inputs=exact,random --impl cblas");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(18));
}

TEST(Blas, ErrorCasesAreSkippedUnderAReferenceWithNoStatusCodes) {
  const Outcome run = clvet("check blas/axpy --reference cblas");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(2));
  EXPECT_THAT(run.ids("skip"), AllOf(SizeIs(6), Each(HasSubstr("inputs=errors"))));
  EXPECT_THAT(run.record("broken=inc_x")["reason"], HasSubstr("no status codes"));
}

TEST(Blas, TheReferenceIsSetUpAndTornDownOnce) {
  const Outcome run = clvet("check blas/axpy --reference " + fake(), fake_log());
  EXPECT_THAT(run.ids("pass"), SizeIs(8)) << run.text();
  EXPECT_EQ(events("setup"), 1);
  EXPECT_EQ(events("teardown"), 1);
  EXPECT_EQ(run.header["libraries/1/version"], "9.8.7");
}

TEST(Blas, AReferenceThatIsNotChosenIsNeverLoaded) {
  std::filesystem::create_symlink(built("tests/libfake_clblas.so"), scratch() / "libclBLAS.so.2");
  const Variables installed = fake_log() + Variables{{"LD_LIBRARY_PATH", scratch()}};
  EXPECT_EQ(clvet("check blas/axpy --reference cblas", installed).status, 0);
  EXPECT_EQ(clvet("check blas/axpy", installed).status, 0);
  EXPECT_EQ(events("load"), 0);
  EXPECT_EQ(clvet("check blas/axpy --reference clblas", installed).status, 0);
  EXPECT_GT(events("load"), 0);
}

TEST(Blas, AWrongOrCrashingReferenceIsASkipAndNotAFinding) {
  for (const auto& [defect, reason] :
       {std::pair{"16_bit_length", "the oracle shows the reference, clblas, to be wrong"},
        std::pair{"crash", "the reference, clblas, gave no result"}}) {
    const Outcome run = clvet("check blas/axpy/inputs=exact --reference " + fake(),
                              {{"FAKE_CLBLAS_DEFECT", defect}});
    EXPECT_EQ(run.status, 3) << run.text();
    EXPECT_EQ(run.record("axpy")["status"], "skip");
    EXPECT_THAT(run.record("axpy")["reason"], HasSubstr(reason));
  }
}

struct LibraryDefect {
  std::string name;
  std::string selector;
  std::string reference;
  std::string reason;
  std::string basis;
};

class BlasDefect : public ::testing::TestWithParam<LibraryDefect> {};

TEST_P(BlasDefect, IsCaught) {
  const LibraryDefect& defect = GetParam();
  const std::string arguments =
      "check " + defect.selector + " --impl " + fake() + " --reference " + defect.reference;
  ASSERT_EQ(clvet(arguments).status, 0);
  const Outcome run = clvet(arguments, {{"FAKE_CLBLAS_DEFECT", defect.name}});
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.ids("pass"), IsEmpty());
  EXPECT_THAT(run.record("blas/")["reason"], HasSubstr(defect.reason));
  EXPECT_EQ(run.record("blas/")["basis"], defect.basis);
}

INSTANTIATE_TEST_SUITE_P(
    Planted, BlasDefect,
    ::testing::Values(
        LibraryDefect{"dropped_term", "blas/gemm/inputs=exact/layout=row/trans=tn", "exact",
                      "wrong", "derived"},
        LibraryDefect{"lost_precision", "blas/gemm/inputs=random/layout=col/trans=nn", "cblas",
                      "wrong", "derived"},
        LibraryDefect{"16_bit_length", "blas/axpy/inputs=exact", "exact", "65536 of 65539",
                      "derived"},
        LibraryDefect{"overrun", "blas/axpy/inputs=exact", "exact", "past the end of y", "spec"},
        LibraryDefect{"changed_input", "blas/axpy/inputs=random", "exact", "input x was changed",
                      "spec"},
        LibraryDefect{"refusal", "blas/axpy/inputs=random", "exact", "a legal call failed", "spec"},
        LibraryDefect{"wrong_status", "blas/gemm/broken=ld_b", "clblast", "status is wrong",
                      "spec"}),
    [](const auto& named) { return named.param.name; });

TEST(Blas, ABenchmarkTooLargeToJudgeWholeStillCatchesALostTerm) {
  const Outcome run = clvet("bench blas/gemm/size=1100x1000x1000/trans=tn --impl " + fake(),
                            {{"FAKE_CLBLAS_DEFECT", "dropped_term"}});
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_FALSE(run.record("layout=col/trans=tn/size=1100x1000x1000").has("seconds/kernel"));
}

}  // namespace
}  // namespace clvet::testing
