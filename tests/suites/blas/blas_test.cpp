#include <gmock/gmock.h>

#include <set>

#include "suites/blas/fakes.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Variables fake_log() {
  std::filesystem::remove(scratch() / "events");
  return {{"FAKE_CLBLAS_LOG", scratch() / "events"}};
}

std::ptrdiff_t events(const std::string& name) {
  const Strings lines = lines_of(read_file(scratch() / "events"));
  return std::count(lines.begin(), lines.end(), name);
}

TEST(Blas, ClblastPassesAgainstTheOracle) {
  const Outcome run = clvet(
      "check blas/axpy/type=f32/inputs=exact,random,errors blas/gemm/type=f32/layout=col/trans=nt "
      "blas/gemm/type=f32/inputs=errors --impl clblast");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(20));
  EXPECT_EQ(run.header["libraries/0/name"], "clblast");
  EXPECT_THAT(run.header["libraries/0/path"], HasSubstr("libclblast.so."));
}

TEST(Blas, ListsEveryRoutineAndNoIdSelectsAnother) {
  const Strings ids = lines_of(clvet("list blas").out);
  std::set<std::string> routines;
  std::map<std::string, std::set<std::size_t>> key_counts;
  for (const std::string& id : ids) {
    const Strings parts = split(id, '/');
    routines.insert(parts.at(1));
    key_counts[parts.at(1) + parts.at(2) + parts.at(3)].insert(parts.size());
  }
  EXPECT_THAT(routines, SizeIs(60));
  EXPECT_THAT(std::set(ids.begin(), ids.end()), SizeIs(ids.size()));
  EXPECT_THAT(key_counts, Each(::testing::Pair(::testing::_, SizeIs(1))));
  EXPECT_THAT(ids, ::testing::Contains("blas/gemm/type=f32/inputs=exact/layout=col/trans=nt"));
}

void expect_no_false_alarm(const std::string& arguments, std::size_t passes) {
  // OpenBLAS's ssum and scasum are wrong on some CPUs, and right on others: docs/blas-defects.md.
  const std::string known = write_file(
      "known.txt",
      "clvet-baseline 1\nflaky cblas blas/sum/type=f32\nflaky cblas blas/asum/type=c32\n");
  const Outcome run =
      clvet("check " + arguments + " --baseline " + known, {{"OPENBLAS_NUM_THREADS", "1"}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(::testing::Ge(passes)));
}

std::string netlib() {
  return "cblas:" + std::string(trim(shell("ls /usr/lib/*/blas/libblas.so.3").out));
}

TEST(Blas, HostBlasRaisesNoFalseAlarm) {
  expect_no_false_alarm("blas/type=f32/inputs=exact,random --impl cblas", 440);
  expect_no_false_alarm("blas/hbmv,hpr2,gerc,tpsv,herk,dotc,amax/type=c64 --impl cblas", 100);
}

TEST(Blas, EveryRoutineThatSumsHasALongSum) {
  Strings routines;
  const Strings ids = lines_of(clvet("list blas/inputs=long_sum").out);
  for (const std::string& id : ids) {
    add_unique(routines, split(id, '/').at(1));
  }
  EXPECT_EQ(
      join(routines, " "),
      "dot dotu dotc nrm2 asum sum gemv gbmv hemv hbmv hpmv symv sbmv spmv trmv tbmv tpmv gemm "
      "symm hemm syrk herk syr2k her2k trmm col2im convgemm gemm_batched gemm_strided_batched");
  EXPECT_THAT(ids, ::testing::Contains("blas/gemv/type=f16/inputs=long_sum/layout=col/trans=n"));
}

// It adds term by term.
TEST(Blas, TheReferenceBlasPassesLongSums) {
  expect_no_false_alarm(
      "blas/dot,nrm2,asum,gemv,sbmv,syrk,her2k/type=f32,c32/inputs=long_sum --impl " + netlib(),
      40);
}

TEST(Blas, ALongSumIsSkippedRatherThanShortened) {
  const Outcome run = clvet("check blas/dot/type=f32/inputs=long_sum --largest 70 --impl cblas");
  EXPECT_THAT(run.record("dot")["reason"], HasSubstr("longer than --largest"));
}

TEST(Blas, OneHostBlasAgreesWithAnother) {
  expect_no_false_alarm(
      "blas/rot,nrm2,amax/type=f64 blas/tbsv,hpr2,symm/type=c32/layout=row/uplo=upper "
      "blas/gemv/type=c32/inputs=nonfinite,beta_zero --impl cblas --reference " +
          netlib(),
      40);
}

TEST(ReleaseBlas, NeitherHostBlasRaisesAFalseAlarmInAnyType) {
  expect_no_false_alarm("blas/inputs=exact,random,long_sum --impl cblas,netlib=" + netlib(), 4000);
}

TEST(Blas, WhatALibraryOrADeviceLacksIsASkipWithTheReason) {
  const Outcome run = clvet(
      "check blas/rot,copy/type=f16,f64/inputs=minimal blas/had/type=f32/inputs=exact --impl "
      "clblast,cblas");
  EXPECT_THAT(run.record("rot/type=f64/inputs=minimal clblast")["reason"],
              HasSubstr("does not implement"));
  EXPECT_THAT(run.record("copy/type=f16/inputs=minimal clblast")["reason"],
              HasSubstr("no half precision"));
  EXPECT_THAT(run.record("had/type=f32/inputs=exact cblas")["reason"],
              HasSubstr("does not have the routine"));
  EXPECT_THAT(run.ids("fail"), IsEmpty());
}

TEST(Blas, ErrorCasesAreSkippedUnderAReferenceWithNoStatusCodes) {
  const Outcome run =
      clvet("check blas/axpy/type=f32/inputs=exact,random,errors --reference cblas");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(2));
  EXPECT_THAT(run.ids("skip"), AllOf(SizeIs(6), Each(HasSubstr("inputs=errors"))));
  EXPECT_THAT(run.record("broken=inc_x")["reason"], HasSubstr("no status codes"));
}

TEST(Blas, TheReferenceIsSetUpAndTornDownOnce) {
  const Outcome run =
      clvet("check blas/axpy/type=f32/inputs=exact,random,errors --reference " + fake("clblas"),
            fake_log());
  EXPECT_THAT(run.ids("pass"), SizeIs(8)) << run.text();
  EXPECT_EQ(events("setup"), 1);
  EXPECT_EQ(events("teardown"), 1);
  EXPECT_EQ(run.header["libraries/1/version"], "9.8.7");
}

TEST(Blas, AReferenceThatIsNotChosenIsNeverLoaded) {
  std::filesystem::create_symlink(built("tests/libfake_clblas.so"), scratch() / "libclBLAS.so.2");
  const Variables installed = fake_log() + Variables{{"LD_LIBRARY_PATH", scratch()}};
  EXPECT_EQ(
      clvet("check blas/axpy/type=f32/inputs=exact,random,errors --reference cblas", installed)
          .status,
      0);
  EXPECT_EQ(clvet("check blas/axpy/type=f32/inputs=exact", installed).status, 0);
  EXPECT_EQ(events("load"), 0);
  EXPECT_EQ(
      clvet("check blas/axpy/type=f32/inputs=exact,random,errors --reference clblas", installed)
          .status,
      0);
  EXPECT_GT(events("load"), 0);
}

TEST(Blas, AWrongOrCrashingReferenceIsASkipAndNotAFinding) {
  for (const auto& [defect, reason] :
       {std::pair{"16_bit_length", "the oracle shows the reference, clblas, to be wrong"},
        std::pair{"crash", "the reference, clblas, gave no result"}}) {
    const Outcome run = clvet("check blas/axpy/type=f32/inputs=exact --reference " + fake("clblas"),
                              {{"FAKE_CLBLAS_DEFECT", defect}});
    EXPECT_EQ(run.status, 3) << run.text();
    EXPECT_EQ(run.record("axpy")["status"], "skip");
    EXPECT_THAT(run.record("axpy")["reason"], HasSubstr(reason));
  }
}

TEST(Blas, ABenchmarkTooLargeToJudgeWholeStillCatchesALostTerm) {
  const Outcome run =
      clvet("bench blas/gemm/type=f32/size=1100x1000x1000/trans=tn --impl " + fake("clblas"),
            {{"FAKE_CLBLAS_DEFECT", "dropped_term"}});
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_FALSE(run.record("layout=col/trans=tn/size=1100x1000x1000").has("seconds/kernel"));
}

TEST(Blas, TheRealShapesAreTimedInBurstsAndAveragedByFamily) {
  const Outcome run = clvet(
      "bench blas/shapes/family=level2/size=1000 --seconds 0.02 --impl cblas,other=" + netlib(),
      {{"OPENBLAS_NUM_THREADS", "1"}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(8));
  EXPECT_TRUE(clvet("bench blas/axpy/type=f32/size=1000 --seconds 0.02 --impl clvet")
                  .record("axpy")
                  .has("seconds/burst"));
  EXPECT_THAT(run.out,
              ::testing::ContainsRegex("level2 +cblas +other +4 .*x +[a-z]+ f[0-9]+ 1000"));
}

TEST(Blas, ABenchmarkCountsTheWorkOfItsRoutine) {
  const Outcome run =
      clvet("bench blas/gemm/type=c32/size=20x30x40 blas/trsv,axpy/type=f64/size=50 --impl cblas");
  EXPECT_EQ(run.record("gemm").number("flops"), 8 * 20 * 30 * 40);
  EXPECT_EQ(run.record("trsv").number("flops"), 50 * 50);
  EXPECT_EQ(run.record("axpy").number("flops"), 2 * 50);
  EXPECT_EQ(run.record("axpy").number("bytes"), 3 * 50 * 8);
  EXPECT_THAT(run.out, HasSubstr("first call"));
}

}  // namespace
}  // namespace clvet::testing
