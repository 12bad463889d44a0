#include "clvet/testing.hpp"

#include <thread>

#include "suites/user/files.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

class TestingApi : public ::testing::Test {
 protected:
  // On the first 16 of 13 elements.
  void launch(const std::string& name) {
    cl_kernel kernel = device.kernels().kernel(source, "", name);
    out.reset();
    cl::set_arguments(kernel, in.memory(), out.memory(), cl_int{13});
    cl::enqueue(device.queue(), kernel, {{16, 1}, {16, 1}});
  }

  const std::string source = read_file(source_file("tests/suites/user/kernels.cl"));
  Device device = open_device();
  const std::vector<double> doubled = std::vector(13, 3.0);
  Buffer in = Buffer::input(device.queue(), "in", std::vector(13, 1.5F));
  Buffer out = Buffer::output<float>(device.queue(), "out", 13);
};

TEST_F(TestingApi, PassesARightKernelAndCatchesEachWrongOne) {
  launch("twice");
  EXPECT_EQ(out.matches(doubled), passed);
  EXPECT_EQ(in.intact(), passed);
  EXPECT_EQ(out.read<float>(), std::vector(13, 3.0F));
  for (const auto& [kernel, said] : {std::pair("overruns", "a write past the end of out"),
                                     {"copies_guards", "a write past the end of out"},
                                     {"underruns", "out[-1]"},
                                     {"skips_last", "output not written"},
                                     {"reads_beyond", "NaN for a number"},
                                     {"three_ulps_off", "the largest errors are 3 ulps"}}) {
    launch(kernel);
    EXPECT_THAT(out.matches(doubled, {.ulps = 2}).message, HasSubstr(said));
  }
  EXPECT_EQ(out.matches(doubled, {.ulps = 3}), passed);
  launch("spoils_input");
  EXPECT_THAT(in.intact().message, HasSubstr("the input in was changed"));
}

TEST_F(TestingApi, WordsAFailureAsTheProgramDoes) {
  std::string text = doubling(expect_double);
  write_test("t", "three_ulps_off", text.insert(text.find(" }"), ", value = 1.5"));
  const std::string printed = clvet("check t.toml/check=values").out;
  launch("three_ulps_off");
  const Strings lines = lines_of(out.matches(doubled).message);
  ASSERT_EQ(lines.size(), 6);
  for (const std::string& line : lines) {
    if (!line.starts_with("  input") && !line.starts_with("  basis")) {
      EXPECT_THAT(printed, HasSubstr(line + "\n"));
    }
  }
}

TEST_F(TestingApi, RefusesWhatCannotBeCompared) {
  EXPECT_THROW(out.matches(std::vector(12, 0.0)), ArgumentError);
  EXPECT_THROW(out.matches(doubled, {.relative = NAN}), ArgumentError);
  EXPECT_THROW(out.read<int>(), ArgumentError);
  EXPECT_THROW(Buffer::output<int>(device.queue(), "none", 0), ArgumentError);
  EXPECT_THROW(Buffer::output<int>(device.queue(), "vast", SIZE_MAX / 2), ArgumentError);
}

TEST_F(TestingApi, TimesToCompletion) {
  const Measurement nap =
      measure(device.queue(), [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  EXPECT_GE(nap.median, 0.002);
  EXPECT_GE(nap.samples.size(), 5);
}

TEST(TestingCompare, KnowsTheEdgesOfEachType) {
  const auto agree = [](auto got, auto expected, Tolerance tolerance = {}) {
    return static_cast<bool>(compare("x", std::array{got}, std::array{expected}, tolerance));
  };
  EXPECT_TRUE(agree(0.1F, 0.1));
  EXPECT_TRUE(agree(NAN, -double{NAN}));
  EXPECT_FALSE(agree(NAN, 1.0, {.absolute = 1e30}));
  EXPECT_FALSE(agree(3e38F, HUGE_VAL, {.relative = 1}));
  EXPECT_TRUE(agree(HUGE_VALF, 1e39));
  EXPECT_TRUE(agree(0.0F, 1e-40));
  EXPECT_FALSE(agree(0.0, 1e-310));
  EXPECT_TRUE(agree(Half{0x3C01}, 1.001));
  EXPECT_FALSE(agree(INT64_MAX, INT64_MAX - 1));
  EXPECT_TRUE(agree(INT64_MAX, INT64_MAX - 1, {.ulps = 1}));
  EXPECT_FALSE(agree(INT64_MIN, INT64_MAX, {.ulps = 1}));
}

}  // namespace
}  // namespace clvet::testing
