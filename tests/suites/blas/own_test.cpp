// libclvet's BLAS under the suite, in both shapes and on each driver.
#include <gmock/gmock.h>

#include "compat/libraries.hpp"
#include "support/drivers.hpp"
#include "support/oclgrind.hpp"

namespace clvet::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const Variables gpu_shape = {{"CLVET_BLAS_PATH", "gpu"}};
// Between them, they launch every kernel.
const std::string one_of_each =
    "blas/rotg,rotmg,rot,axpy,dot,nrm2,amax,gbmv,symv,tpsv,syr2,gemm,trmm,trsm,col2im,convgemm";

std::string drop_in() {
  return "clblast:" + shell_quote(our_clblast());
}

void expect_no_findings(const Outcome& run) {
  skip_if_compiler_aborted(run);
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), Not(IsEmpty()));
}

TEST(OwnBlas, EveryCaseOfFloatsPasses) {
  const Outcome run = clvet("check blas/type=f32");
  expect_no_findings(run);
  EXPECT_THAT(run.ids("skip"), IsEmpty());
}

TEST(OwnBlas, TheOtherTypesPassInSomeRoutines) {
  expect_no_findings(
      clvet("check blas/dotc,hemv,her2k/type=c64 blas/scal,gemm/type=f16 --largest 70"));
}

// CLBlast's conventions give it an offset with an increment of 1, where PoCL's own store faults.
TEST(OwnBlas, HalvesAreZeroedAtAnyAddress) {
  expect_no_findings(clvet("check blas/gbmv/type=f16/inputs=alpha_zero --impl " + drop_in()));
}

TEST(ReleaseOwnBlasOnPocl, TheShapeForGpusPassesOnACpu) {
  expect_no_findings(
      clvet("check " + one_of_each + "/type=f32/inputs=nonfinite --largest 70", gpu_shape));
}

// Its long sums are cut into slices, which a second kernel adds up.
TEST(ReleaseOwnBlasOnASmallDevice, TheShapeForGpusFits) {
  expect_no_findings(
      clvet("check blas/dot/type=f32/inputs=exact "
            "blas/gemv,gemm/type=f32/inputs=exact/layout=col/trans=n,nn",
            gpu_shape + Variables{{"POCL_MAX_WORK_GROUP_SIZE", "16"}}));
}

TEST(OwnBlas, OnlyALongSumShowsAnAccumulatorOfHalves) {
  const std::string addition =
      "total += mask_lanes(vec_times(vec, factors[c]), stored.x, stored.y);";
  const std::string to_11_bits =
      "total = JOIN(as_float, WIDTH)((JOIN(as_uint, WIDTH)(total) + 0xfffu) & ~0x1fffu);";
  const std::string check = "check blas/gemv/type=f16/layout=col/trans=n";
  const Outcome run = clvet(check, plant_edit(addition, addition + to_11_bits));
  EXPECT_EQ(run.ids("fail"), Strings{"blas/gemv/type=f16/inputs=long_sum/layout=col/trans=n"})
      << run.text();
  EXPECT_EQ(run.record("long_sum")["basis"], "policy");
  expect_all_pass(clvet(check + "/inputs=long_sum"), 1);
}

struct MixedDefect {
  const char* name;
  const char* selector;
  const char* find;
  const char* put;
};

class MixedPrecision : public ::testing::TestWithParam<MixedDefect> {};

TEST_P(MixedPrecision, PassesUntilADefectIsPlanted) {
  const std::string check = fmt::format("check blas/{} --largest 70", GetParam().selector);
  expect_all_pass(clvet(check), 1);
  const Outcome run = clvet(check, plant_edit(GetParam().find, GetParam().put));
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.record("blas/")["reason"], HasSubstr("wrong"));
}

INSTANTIATE_TEST_SUITE_P(
    Release, MixedPrecision,
    ::testing::Values(
        MixedDefect{"floats_rounded_to_halves",
                    "gemm/type=f16_f32_f32/inputs=random/layout=col/trans=nn", "* factor + sums",
                    "* as_float(as_uint(factor) & ~0x1fffu) + sums"},
        MixedDefect{"results_rounded_to_halves",
                    "gemv/type=f16_f16_f32/inputs=random/layout=col/trans=n",
                    "total += mask_lanes(vec_times(vec, factors[c]), stored.x, stored.y);",
                    "total = JOIN(as_float, WIDTH)(JOIN(as_uint, WIDTH)(total + mask_lanes(vec * "
                    "factors[c], stored.x, stored.y)) & ~0x1fffu);"},
        MixedDefect{"truncating_copy", "copy/type=f32_f16/inputs=random",
                    "WIDTH), _rte)(vec, 0, (half*)", "WIDTH), _rtz)(vec, 0, (half*)"}),
    [](const auto& named) { return named.param.name; });

TEST(OwnBlas, TheSizesReachTheThinKernel) {
  const Outcome run =
      clvet("check blas/gemm/type=f32/inputs=exact/layout=col/trans=nn --largest 300",
            gpu_shape + plant_edit("max(OUTPUTS, 8));", "max(OUTPUTS, 8)) + 1;"));
  EXPECT_EQ(run.status, 1) << run.text();
}

TEST(ReleaseOwnBlasOnPocl, TheSizesReachTheThinKernelsStagedLoop) {
  const std::string check =
      "check blas/gemm/type=f16/inputs=exact/layout=col/trans=tn --full --largest 264";
  expect_no_findings(clvet(check, gpu_shape));
  EXPECT_EQ(
      clvet(check, gpu_shape + plant_edit("if (rank < left) {", "if (rank <= left) {")).status, 1);
}

TEST(OwnBlas, AWrongPathIsNamed) {
  EXPECT_THAT(shell(built("blas_example"), {{"CLVET_BLAS_PATH", "fast"}}).err,
              HasSubstr("must be cpu, gpu, ampere or hopper, not 'fast'"));
}

TEST(OwnBlas, OclgrindSeesNoInvalidAccessOrRace) {
  expect_clean_under_oclgrind(one_of_each + "/type=f32/inputs=minimal --largest 7", 16);
}

TEST(OwnBlas, OclgrindSeesAPlantedOverreadAndRace) {
  const std::string id = "blas/dot/type=f32/inputs=minimal --largest 7";
  expect_report(check_under_oclgrind(id, plant_edit("0, lane_of(end, at)", "0, LANES")),
                "Invalid read.*blas/[a-z]+.cl:[0-9]+");
  expect_report(check_under_oclgrind(id, plant_edit("barrier(CLK_LOCAL_MEM_FENCE);", "")),
                "data race.*blas/reductions.cl:[0-9]+");
}

TEST(OwnBlas, AReproducerFailsWhereTheDefectIs) {
  const Variables planted = plant_edit("result + scaled_vec", "result - scaled_vec");
  const Outcome written = clvet("repro blas/axpy/type=f32/inputs=exact", planted);
  ASSERT_EQ(written.status, 0) << written.text();
  const std::string command = lines_of(written.out.substr(written.out.find("  c++ "))).front();
  EXPECT_EQ(shell(command, planted).status, 1);
  EXPECT_EQ(shell("./a.out").status, 0);
}

class ReleaseOwnBlas : public ::testing::TestWithParam<const char*> {
 protected:
  static void expect_every_case_to_pass(const std::string& implementation, Strings lacked_types) {
    const TestDriver& chosen = driver(GetParam());
    if (chosen.library.empty()) {
      GTEST_SKIP() << chosen.name << " is not installed";
    }
    const Outcome run = clvet("check blas --impl " + implementation, chosen.variables);
    expect_no_findings(run);
    if (chosen.name == "rusticl") {
      lacked_types.emplace_back("[fc]64");
    }
    EXPECT_THAT(run.ids("skip"), Each(ContainsRegex("type=(" + join(lacked_types, "|") + ")/")));
  }
};

TEST_P(ReleaseOwnBlas, EveryCasePasses) {
  expect_every_case_to_pass("clvet", {});
}

TEST_P(ReleaseOwnBlas, EveryCasePassesThroughTheDropIn) {
  // CLBlast's interface has no mixed precision.
  expect_every_case_to_pass(drop_in(), {"f16_f32", "f32_f16", "f16_f16_f32", "f16_f32_f32"});
}

// Rusticl takes the shape for GPUs.
INSTANTIATE_TEST_SUITE_P(, ReleaseOwnBlas,
                         ::testing::Values("pocl-3", "pocl-7", "intel", "rusticl"));

TEST(ReleaseOwnBlasUnderOclgrind, TheSmallCasesHaveNoInvalidAccessOrRace) {
  expect_clean_under_oclgrind("blas/inputs=minimal --largest 7", 232);
}

// No size of a case that is small enough for a simulator reaches that kernel.
TEST(ReleaseOwnBlasUnderOclgrind, ThinProductsHaveNoInvalidAccessOrRace) {
  const std::string bench = "bench --impl clvet --seconds 0.001 blas/gemm/type=f32,f16/";
  const Variables small =
      driver("oclgrind").variables + Variables{{"OCLGRIND_GLOBAL_MEM_SIZE", "4000000"}};
  expect_all_pass(clvet(bench + "trans=nn,tn/size=136x3x64,2x136x64,67x2x133,67x1x133", small), 16);
  expect_report(
      clvet(bench + "size=136x3x64", small + plant_edit("barrier(CLK_LOCAL_MEM_FENCE);", "")),
      "data race");
}

}  // namespace
}  // namespace clvet::testing
