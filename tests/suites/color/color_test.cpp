#include <gmock/gmock.h>

#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::SizeIs;

TEST(Color, AllThreeImplementationsPass) {
  const Outcome run = clvet("check color/rgba2gray --impl clvet,opencv,opencv-cpu");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("pass"), SizeIs(6));
}

TEST(Color, MatchesOpencvBitForBitOnEveryColor) {
  const Outcome run = clvet("check color/rgba2gray/bound=exact --full --reference opencv-cpu");
  EXPECT_THAT(run.ids("pass"), SizeIs(1)) << run.text();
}

// Oclgrind claims to be a GPU too, so this is also the test of the GPU's kernel.
TEST(Color, OclgrindSeesNoInvalidAccessOrRace) {
  const Variables checked = {{"OCLGRIND_LOG", scratch() / "log"}, {"OCLGRIND_DATA_RACES", "1"}};
  const Outcome run =
      clvet("check color/rgba2gray/bound=exact", driver("oclgrind").variables + checked);
  EXPECT_THAT(run.ids("pass"), SizeIs(1)) << run.text();
  EXPECT_EQ(read_file(scratch() / "log"), "");
}

TEST(Color, OpencvFallingBackToTheCpuGetsNoTime) {
  const Outcome run = clvet(
      "bench color/rgba2gray/depth=8u/size=64 --impl opencv",
      plant_preamble("#error no kernel builds") + Variables{{"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
  EXPECT_EQ(run.status, 3) << run.text();
  EXPECT_THAT(run.record("opencv")["reason"], HasSubstr("fell back to its CPU path"));
}

TEST(Color, ACoefficientOffByOneBreaksOnlyTheExactBound) {
  for (const std::string reference : {"exact", "opencv-cpu"}) {
    const Outcome run =
        clvet("check color/rgba2gray --reference " + reference, plant_edit("9798U", "9797U"));
    EXPECT_EQ(run.status, 1) << run.text();
    EXPECT_EQ(run.record("bound=exact")["basis"], "policy");
    EXPECT_EQ(run.record("bound=formula")["status"], "pass");
  }
}

struct KernelDefect {
  std::string name;
  std::string find;
  std::string put;
  std::string key;
  std::string evidence;
};

class ColorDefect : public ::testing::TestWithParam<KernelDefect> {};

TEST_P(ColorDefect, IsCaught) {
  const KernelDefect& defect = GetParam();
  const Outcome run =
      clvet("check color/rgba2gray/bound=formula", plant_edit(defect.find, defect.put));
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.record("formula")[defect.key], HasSubstr(defect.evidence));
}

INSTANTIATE_TEST_SUITE_P(
    Planted, ColorDefect,
    ::testing::Values(KernelDefect{"truncation", "16384U", "0U", "basis", "derived"},
                      KernelDefect{"lost_column", "x < right; ++x", "x + 1 < right; ++x", "got",
                                   "not written"},
                      KernelDefect{"write_into_padding", "size_t x = left;",
                                   "size_t x = left; if (target_offset > 0) target_row[-1] = 0;",
                                   "reason", "before the start of target"},
                      KernelDefect{"changed_input", "size_t x = left;",
                                   "size_t x = left; ((global uchar*)source_row)[3] ^= 1;",
                                   "reason", "input source was changed"}),
    [](const auto& named) { return named.param.name; });

}  // namespace
}  // namespace clvet::testing
