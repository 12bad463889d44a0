#include <gmock/gmock.h>

#include "oracle/color/conversions.hpp"
#include "suites/color/planting.hpp"
#include "support/drivers.hpp"
#include "support/oclgrind.hpp"

namespace clvet::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

constexpr std::size_t every_case = 1399;

// frames_test.cpp has the suite's other tests.
std::string every_code() {
  return "color/" + join(names_of(color_oracle::conversions()), ",");
}

TEST(Color, EveryFifthCodePassesOnPocl) {
  const Strings names = names_of(color_oracle::conversions());
  std::string sample = names.front();
  for (std::size_t i = 5; i < names.size(); i += 5) {
    sample += "," + names[i];
  }
  expect_all_pass(clvet("check color/" + sample),
                  lines_of(clvet("list color/" + sample).out).size());
}

TEST(ReleaseColor, EveryCasePassesOnPocl) {
  expect_all_pass(clvet("check " + every_code()), every_case);
}

TEST(Color, AllThreeImplementationsPass) {
  expect_all_pass(clvet("check color/rgba2gray/depth=8u/bound=exact --impl clvet,opencv-cpu"), 2);
  expect_all_pass(clvet("bench color/rgba2gray/size=67x5"), 3);
}

// With offsets and gaps, in place, and where OpenCV copies and runs no kernel.
TEST(Color, OpencvWritesIntoTheBuffersThatItIsGiven) {
  expect_all_pass(clvet("check color/bgr2rgb,yuv2gray_420/depth=8u/bound=formula --impl opencv"),
                  2);
}

TEST(ReleaseColor, MatchesOpencvBitForBitOnEveryColor) {
  expect_all_pass(clvet("check color/rgba2gray/depth=8u/bound=exact --full --reference opencv-cpu"),
                  1);
}

TEST(Color, OclgrindSeesNoInvalidAccessOrRaceInAnyLayout) {
  expect_clean_under_oclgrind(
      "color/rgba2gray,bgr2hsv,yuv2bgr_nv12,yuv2gray_uyvy,bgr2yuv_i420,bayerbg2gray/depth=8u/"
      "bound=exact",
      6);
}

TEST(ReleaseColor, OclgrindSeesAPlantedOverreadAndRace) {
  const std::string id = "color/bgr2rgb/depth=8u/bound=exact";
  const std::string guard = "(4 * i + byte) / SOURCE_WORDS < run.count";
  const std::string barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
  expect_report(check_under_oclgrind(id, plant_edit(guard, "true")), "Invalid read.*color/.*cl:");
  expect_report(check_under_oclgrind(id, plant_edit(barrier, "")), "data race.*color/.*cl:");
}

TEST(Color, AnAliasSelectsTheSameCases) {
  EXPECT_THAT(lines_of(clvet("list color/YUV2BGR_I420,yuv2bgr_iyuv/bound=exact").out),
              ElementsAre("color/yuv2bgr_iyuv/depth=8u/bound=exact"));
}

TEST(Color, BenchTakesOneCodeOfEachFamilyUnlessOthersAreNamed) {
  EXPECT_THAT(lines_of(clvet("list --bench color/size=64").out), SizeIs(15));
  EXPECT_THAT(lines_of(clvet("list --bench color/luv2rgb/size=64").out),
              ElementsAre("color/luv2rgb/depth=8u/size=64"));
}

TEST(Color, BenchEndsWithGeometricMeans) {
  const Outcome run =
      clvet("bench color/rgba2gray,bgra2gray,bgr2gray/size=8 --impl clvet,opencv-cpu");
  EXPECT_THAT(run.out, ContainsRegex("color +8 +clvet +opencv-cpu +3 +[0-9.]+x +[a-z]+2gray"));
}

TEST(Color, BenchSkipsAnOddSizeForSubsampledChroma) {
  EXPECT_THAT(clvet("bench color/yuv2bgr_nv12/size=7x4 --impl clvet").record("nv12")["reason"],
              HasSubstr("even size"));
}

TEST(Color, OpencvFallingBackToTheCpuGetsNoTime) {
  const Variables broken =
      plant_preamble("#error no kernel builds") + Variables{{"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
  for (const Outcome& run : {clvet("bench color/rgba2gray/size=64 --impl opencv", broken),
                             clvet("bench color/bayerbg2bgr/size=64 --impl opencv")}) {
    EXPECT_EQ(run.status, 3) << run.text();
    EXPECT_THAT(run.record("opencv")["reason"], HasSubstr("fell back to its CPU path"));
    EXPECT_FALSE(run.record("opencv").has("seconds/kernel"));
  }
}

// Only the first rows of a benchmark meet the oracle; the others must repeat them.
TEST(Color, BenchFindsOneWrongPixelFarDown) {
  const Outcome run =
      clvet("bench color/yuv2bgr_nv12/size=32x400 --impl clvet",
            plant_edit("write_chroma(job, run, p);",
                       "if (run.y == 300 && run.x == 0) *target_at(job, 3, 300) ^= 64;"));
  EXPECT_THAT(run.record("nv12")["input"], HasSubstr("pixel (3, 300)")) << run.text();
}

TEST(Color, ACoefficientOffByOneBreaksOnlyTheExactBound) {
  for (const std::string reference : {"exact", "opencv-cpu"}) {
    const Outcome run = clvet("check color/rgba2gray/depth=8u --reference " + reference,
                              plant_edit("9798 *", "9797 *"));
    EXPECT_EQ(run.status, 1) << run.text();
    EXPECT_EQ(run.record("bound=exact")["basis"], "policy");
    EXPECT_EQ(run.record("bound=formula")["status"], "pass");
  }
}

TEST(Color, ARoughPowerBreaksOnlyTheTightBound) {
  const Outcome run =
      clvet("check color/bgr2lab/depth=32f/bound=formula,tight", plant_edit("0.48f", "0.49f"));
  EXPECT_EQ(run.record("bound=tight")["status"], "fail");
  EXPECT_EQ(run.record("bound=formula")["status"], "pass");
}

TEST(Color, OpencvLacksTheCodesOfLaterVersionsOrHasTheirBits) {
  const Outcome run = clvet("check color/bgr2yuv_uyvy/bound=exact --impl opencv-cpu");
  EXPECT_THAT(run.record("uyvy")["status"] + run.record("uyvy")["reason"],
              ::testing::AnyOf("pass", HasSubstr("lacks the code")));
}

TEST(ReleaseColor, AKernelThatHangsOnAHugeHueIsATimeout) {
  const Outcome run = clvet(
      "check color/hsv2bgr/depth=32f/bound=none --timeout 5",
      plant_edit("return (hue - 360.0f",
                 "for (volatile float h = hue.s0; h > 360; h -= 360) {} return (hue - 360.0f"));
  EXPECT_THAT(run.ids("timeout"), SizeIs(1)) << run.text();
}

std::string input_option(const std::string& name) {
  return " --impl clvet --input " + source_file("tests/suites/color/" + name);
}

TEST(ColorInput, ThePictureIsWhatGetsConverted) {
  const Outcome run = clvet("bench color/rgba2gray/size=40x20" + input_option("small.png"),
                            plant_edit("9798 *", "0 *"));
  EXPECT_THAT(run.record("rgba2gray")["input"], HasSubstr("pixel (0, 0) is (201, 77, 13, 255)"));
}

TEST(ColorInput, ThePictureIsPutIntoEachSourceFormat) {
  expect_all_pass(
      clvet("bench color/yuv2bgr_yv12,hsv2bgr,bayerbg2bgr/size=40x20" + input_option("small.png")),
      3);
}

TEST(ColorInput, ABadFileIsRefused) {
  const std::string whole = read_file(source_file("tests/suites/color/small.png"));
  const std::map<std::string, std::string> causes = {
      {source_file("tests/suites/color/claims_to_be_huge.png"), "too large: 100000x100000"},
      {write_file("cut.png", whole.substr(0, whole.size() - 30)), "is damaged"},
      {write_file("text.png", "no picture"), "cannot be read as a PNG"},
      {scratch(), "not a regular file"},
      {scratch() / "absent.png", "No such file"}};
  for (const auto& [path, cause] : causes) {
    const Outcome run = clvet("bench color --input " + path);
    EXPECT_EQ(run.status, 2) << run.text();
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

struct KernelDefect {
  std::string name;
  std::string selector;
  std::string find;
  std::string put;
  std::string key;
  std::string evidence;
};

class ColorDefect : public ::testing::TestWithParam<KernelDefect> {};

TEST_P(ColorDefect, IsCaught) {
  const KernelDefect& defect = GetParam();
  const Outcome run =
      clvet("check color/" + defect.selector + "/depth=8u", plant_edit(defect.find, defect.put));
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.record("color")[defect.key], HasSubstr(defect.evidence));
}

const std::string gray = "rgba2gray/bound=formula";
INSTANTIATE_TEST_SUITE_P(
    Planted, ColorDefect,
    ::testing::Values(
        KernelDefect{"swapped_channel", "bgr2gray/bound=formula", "{p.z, p.y, p.x, p.w}", "p",
                     "reason", "wrong"},
        KernelDefect{"truncation", gray, "3735 * p.z,", "3735 * p.z - 16384,", "basis", "derived"},
        KernelDefect{"lost_column", gray, "(right - x) % LANES", "(right - x) % LANES - 1", "got",
                     "not written"},
        KernelDefect{
            "write_into_padding", gray, row_start,
            row_start + "if (y > 0 && job.target_step > job.width) target_at(job, 0, y)[-1] ^= 1;",
            "reason", "between the elements of target"},
        KernelDefect{"changed_input", gray, row_start,
                     row_start + "*(global uchar*)source_at(job, 0, y) ^= 1;", "reason",
                     "input source was changed"},
        KernelDefect{"twenty_bit_coefficient", "bgr2yuv_i420/bound=exact", "528482", "528483",
                     "basis", "policy"},
        KernelDefect{"chroma_of_the_wrong_pixel", "bgr2yuv_i420/bound=formula", "yuv.y.even",
                     "yuv.y.odd", "reason", "wrong"},
        KernelDefect{"mosaic_border", "bayerbg2gray/bound=formula", "x == 0 ?", "x == -1 ?",
                     "input", "pixel (0, "}),
    [](const auto& named) { return named.param.name; });

INSTANTIATE_TEST_SUITE_P(
    ReleasePlanted, ColorDefect,
    ::testing::Values(KernelDefect{"vng_threshold", "bayerbg2bgr_vng/bound=formula", "most >> 1",
                                   "most >> 2", "reason", "wrong"},
                      KernelDefect{"chroma_of_one_pixel_in_a_pair", "bgr2yuv_yuy2/bound=formula",
                                   "p.x.even + p.x.odd", "2 * p.x.even", "reason", "wrong"},
                      KernelDefect{"lab_intercept", "bgr2lab/bound=exact", "1336934", "1336000",
                                   "basis", "policy"},
                      KernelDefect{"unlimited_reciprocal", "luv2bgr/bound=tight",
                                   "v), -1.0f, 1.0f)", "v), -9.0f, 9.0f)", "reason", "wrong"}),
    [](const auto& named) { return named.param.name; });

TEST(ReleaseColor, EveryCasePassesOnTheOtherDrivers) {
  for (const std::string name : {"rusticl", "pocl-7", "intel"}) {
    if (!driver(name).library.empty()) {
      expect_all_pass(clvet("check " + every_code(), driver(name).variables), every_case);
    }
  }
}

TEST(ReleaseColor, OclgrindSeesNoInvalidAccessOrRace) {
  expect_clean_under_oclgrind(every_code(), every_case);
}

TEST(ReleaseColor, EveryColorPassesInEachFamily) {
  expect_all_pass(clvet("check --full "
                        "color/"
                        "bgr2xyz,xyz2bgr,bgr2ycrcb,ycrcb2bgr,bgr2yuv,yuv2bgr,bgr2hsv,hsv2bgr,"
                        "bgr2hls,hls2bgr,bgr2lab,lab2bgr,bgr2luv,luv2bgr,yuv2bgr_nv12,bgr2yuv_i420,"
                        "rgba2mrgba,mrgba2rgba,bgr2yuv_uyvy/depth=8u/bound=exact,tight"),
                  20);
}

}  // namespace
}  // namespace clvet::testing
