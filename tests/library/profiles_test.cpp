// libclvet under the checker, on devices that pose as smaller ones.
#include "poser/profiles.hpp"

#include <gmock/gmock.h>

#include "suites/blas/routine.hpp"
#include "support/posing.hpp"

namespace clvet::testing {
namespace {

// Compiling is the cost of these tests, and Intel's runtime does it in half of PoCL's time.
Variables on_quickest_driver(const Variables& posing) {
  return driver(is_installed("intel") ? "intel" : "pocl-3").variables + posing;
}

// Returns the layer's log of launches.
Strings expect_posed_passes(const std::string& arguments, const Variables& posing) {
  const std::string log = write_file("launches", "");
  const Outcome run = clvet("check " + arguments, posing + Variables{{"CLVET_POSE_LOG", log}});
  skip_if_compiler_aborted(run);
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), ::testing::SizeIs(run.records.size())) << run.text();
  return lines_of(read_file(log));
}

// The first variant of each has a large size too.
const std::string saxpy_and_sdot = "blas/axpy,dot/type=f32/inputs=exact ";
const std::string sgemm_and_strsm =
    "blas/gemm/type=f32/inputs=exact/layout=col/trans=nn "
    "blas/trsm/type=f32/inputs=exact/layout=col/side=left/uplo=upper/trans=n/diag=nonunit ";
const std::string one_color = "color/rgba2gray/depth=8u/bound=exact ";

TEST(Profiles, AKernelsOwnLimitIsKept) {
  expect_posed_passes(saxpy_and_sdot + one_color, pose("adreno", "kernel_group=32"));
}

TEST(Profiles, TheLeastEmbeddedDeviceRunsASample) {
  expect_posed_passes(sgemm_and_strsm + one_color + "--largest 40", pose("embedded-minimum"));
}

class ReleaseGroupLimit : public ::testing::TestWithParam<int> {
 protected:
  static Strings run_with(const std::string& field) {
    return expect_posed_passes(
        saxpy_and_sdot + sgemm_and_strsm + one_color + "--largest 300",
        on_quickest_driver(pose("amd", field + "=" + std::to_string(GetParam()))));
  }
};

TEST_P(ReleaseGroupLimit, ThatTheKernelReportsIsNeverExceeded) {
  EXPECT_THAT(run_with("kernel_group"), ::testing::Each(::testing::HasSubstr(" status=0 ")));
}

TEST_P(ReleaseGroupLimit, ThatOnlyARefusedLaunchShowsIsFound) {
  EXPECT_THAT(run_with("launch_group"), ::testing::Contains(::testing::HasSubstr(" status=-5 ")));
}

INSTANTIATE_TEST_SUITE_P(, ReleaseGroupLimit, ::testing::Values(128, 64, 32, 16),
                         ::testing::PrintToStringParamName());

TEST(ReleaseProfiles, DoubleComplexSolvesAndTransposesFitIn16KiB) {
  expect_posed_passes(
      "blas/trsm,trsv/type=c64/inputs=exact/layout=col/uplo=upper/trans=n/diag=nonunit "
      "blas/omatcopy/type=c64/inputs=exact/layout=col/trans=t --largest 300",
      on_quickest_driver(pose("amd", "local=16K")));
}

TEST(ReleaseProfiles, ThinAndSymmetricProductsFitTheLeastDevices) {
  for (const char* profile : {"embedded-minimum", "mali"}) {
    const Strings launches = expect_posed_passes(
        "blas/gemm/type=f16_f32_f32/inputs=exact/layout=col/trans=nn "
        "blas/symv/type=f32/inputs=exact/layout=col --largest 300",
        on_quickest_driver(pose(profile)));
    EXPECT_THAT(launches, ::testing::Contains(::testing::HasSubstr("-DLARGE_IS_A=")));
    EXPECT_THAT(launches, ::testing::Contains(::testing::StartsWith("symv ")));
  }
}

TEST(ReleaseProfiles, ALargeSymmetricProductGoesByPanels) {
  EXPECT_THAT(expect_posed_passes("blas/symv/type=f32/inputs=exact/layout=col --full",
                                  on_quickest_driver(pose("amd"))),
              ::testing::Contains(::testing::StartsWith("symv_panels ")));
}

struct TileSample {
  const char* profile;
  const char* type;
};

class ReleaseGemmTiles : public ::testing::TestWithParam<TileSample> {};

// With few compute units, the larger tiles win at sizes that the oracle judges quickly.
TEST_P(ReleaseGemmTiles, OfAllThreeSizesAreRight) {
  const Strings launches = expect_posed_passes(
      "blas/gemm/type=" + std::string(GetParam().type) + "/inputs=exact/layout=col/trans=nn",
      on_quickest_driver(pose(GetParam().profile, "units=1 local=64K")));
  for (const std::string rows : {"32", "64", "128"}) {
    EXPECT_THAT(launches, ::testing::Contains(
                              ::testing::ContainsRegex("^gemm status=0 .*-DTILE_M=" + rows + " ")));
  }
}

INSTANTIATE_TEST_SUITE_P(, ReleaseGemmTiles,
                         ::testing::Values(TileSample{"apple", "f16"}, TileSample{"intel", "c32"},
                                           TileSample{"amd", "f64"},
                                           TileSample{"raspberry-pi", "f32"}),
                         [](const auto& test) { return test.param.type; });

class ReleaseProfile : public ::testing::TestWithParam<posed::Profile> {
 protected:
  static Variables posing() { return on_quickest_driver(pose(std::string(GetParam().name))); }
};

// A case of `minimal` tries every variant of its routine. Complex doubles need the most local
// memory, so they stand for the complex types where the device has them.
TEST_P(ReleaseProfile, RunsEveryBlasRoutine) {
  Strings real;
  Strings complex;
  for (const blas_suite::Routine& routine : blas_suite::routines()) {
    (contains(lowercase(routine.letters), 's') ? real : complex).push_back(routine.name);
  }
  expect_posed_passes("blas/" + join(real, ",") + "/type=f32/inputs=minimal blas/" +
                          join(complex, ",") +
                          (GetParam().doubles == 1 ? "/type=c64" : "/type=c32") + "/inputs=minimal",
                      posing());
}

// `bench` times one code of each family.
TEST_P(ReleaseProfile, RunsACodeOfEachColorFamily) {
  Strings codes;
  for (const std::string& id : lines_of(clvet("list --bench color/size=64").out)) {
    codes.push_back(split(id, '/').at(1));
  }
  ASSERT_GE(codes.size(), 15);
  expect_posed_passes("color/" + join(codes, ",") +
                          "/depth=8u/bound=formula color/bgr2bgra/depth=16u,32f/bound=formula",
                      posing());
}

TEST_P(ReleaseProfile, ConvertsVideoFrames) {
  expect_posed_passes(
      "color/frame_to_rgb,rgb_to_frame/format=nv12/depth=8u,32f/bound=tight/siting=left", posing());
}

INSTANTIATE_TEST_SUITE_P(, ReleaseProfile, ::testing::ValuesIn(posed::profiles),
                         [](const auto& test) { return join(split(test.param.name, '-'), "_"); });

}  // namespace
}  // namespace clvet::testing
