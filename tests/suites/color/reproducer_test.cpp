#include <gmock/gmock.h>

#include "suites/color/planting.hpp"
#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

struct Defect {
  std::string name;
  std::string arguments;
  std::string find;
  std::string put;
  std::string input;  // once it has been shrunk
};

class ColorReproducer : public ::testing::TestWithParam<Defect> {};

// It is built by the command in its bug report.
TEST_P(ColorReproducer, ExitsWithOneWhereTheDefectIsAndZeroElsewhere) {
  const Defect& defect = GetParam();
  const Variables planted =
      plant_edit(defect.find, defect.put) + Variables{{"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
  const Outcome written = clvet("repro color/" + defect.arguments, planted);
  ASSERT_EQ(written.status, 0) << written.text();
  EXPECT_THAT(written.out, AllOf(HasSubstr("input    " + defect.input), HasSubstr("  library  ")));
  const std::string command = lines_of(written.out.substr(written.out.find("  c++ "))).front();
  const Outcome with_defect = shell(command, planted);
  EXPECT_EQ(with_defect.status, 1) << with_defect.text();
  EXPECT_THAT(with_defect.out, AllOf(HasSubstr("got"), HasSubstr("expected")));
  const Outcome without = shell("./a.out", {{"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
  EXPECT_EQ(without.status, 0) << without.text();
}

INSTANTIATE_TEST_SUITE_P(
    Planted, ColorReproducer,
    ::testing::Values(
        Defect{"hue", "bgr2hsv/depth=32f/bound=formula", "{p.z, p.y, p.x, p.w}", "p", "1x1 pixels"},
        Defect{"chroma", "bgr2yuv_i420/bound=formula", "yuv.y.even", "yuv.y.odd", "2x2 pixels"},
        Defect{
            "padding", "rgba2gray/depth=8u/bound=formula", row_start,
            row_start + "if (y > 0 && job.target_step > job.width) target_at(job, 0, y)[-1] ^= 1;",
            "1x2 pixels"},
        Defect{"opencv", "rgba2gray/depth=8u/bound=formula --impl opencv",
               "dst[0] = (DATA_TYPE)CV_DESCALE(", "dst[0] = 9 + (DATA_TYPE)CV_DESCALE(",
               "1x1 pixels"}),
    [](const auto& named) { return named.param.name; });

}  // namespace
}  // namespace clvet::testing
