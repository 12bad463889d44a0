// The cases in which one argument of a conversion is wrong.
#include <gmock/gmock.h>

#include "suites/color/converters.hpp"
#include "suites/color/suite.hpp"
#include "support/drivers.hpp"
#include "support/oclgrind.hpp"

namespace clvet::testing {
namespace {

using color_suite::View;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string odd_uyvy = "color/yuv2bgr_uyvy/depth=8u/bound=errors/broken=width";

// A library on the host that does `misdeed` to the images, and then refuses the call or not.
class PlantedConverter : public color_suite::Converter {
 public:
  using Misdeed = void (*)(std::byte* source, std::byte* target, std::size_t target_bytes);

  PlantedConverter(bool promises, bool refuses, Misdeed misdeed = nullptr)
      : promises_(promises), refuses_(refuses), misdeed_(misdeed) {}

  LibraryInfo info() const override { return {}; }
  bool promises_refusal() const override { return promises_; }
  Reproducer cpp_call(const color_suite::ConversionCall& /*call*/) const override { return {}; }

  void convert(color::Code /*code*/, const View& source, const View& target) override {
    if (misdeed_ != nullptr) {
      misdeed_(source.host + source.image.offset, target.host + target.image.offset,
               target.image.step * target.image.height);
    }
    if (refuses_) {
      throw Refusal("planted", "no");
    }
  }

 private:
  bool promises_;
  bool refuses_;
  Misdeed misdeed_;
};

std::string complaint_about(PlantedConverter converter) {
  Device device = open_device();
  Case context = {CaseId(odd_uyvy), Random(1), false, device, &converter, true};
  const Suite suite = color_suite::make();
  const auto trial = row_named(suite.tests, "yuv2bgr_uyvy").prepare(context).front()();
  trial->upload();
  trial->launch();
  const Verdict verdict = trial->judge(nullptr);
  return verdict ? verdict->what : "";
}

TEST(ColorErrors, OnlyALibraryThatPromisesToRefuseMust) {
  const auto writes = [](std::byte*, std::byte* target, std::size_t) { *target = ~*target; };
  EXPECT_EQ(complaint_about({true, true}), "");
  EXPECT_EQ(complaint_about({true, false}), "a broken call was accepted");
  EXPECT_EQ(complaint_about({true, true, writes}), "a refused call changed the target");
  EXPECT_EQ(complaint_about({false, false, writes}), "");
}

TEST(ColorErrors, EveryLibraryMustKeepToItsTarget) {
  const auto overruns = [](std::byte*, std::byte* target, std::size_t size) {
    target[size] = ~target[size];
  };
  const auto changes_source = [](std::byte* source, std::byte*, std::size_t) { *source = {}; };
  for (const bool refuses : {false, true}) {
    EXPECT_EQ(complaint_about({false, refuses, overruns}), "a write past the end of target");
    EXPECT_EQ(complaint_about({false, refuses, changes_source}), "the input source was changed");
  }
}

TEST(ColorErrors, EachFamilyWithARuleOfSizeHasCasesForIt) {
  EXPECT_THAT(lines_of(clvet("list color/rgba2gray,yuv2bgr_uyvy,yuv2bgr_nv12,bgr2yuv_i420,"
                             "bayerbg2bgr/depth=8u/bound=errors")
                           .out),
              ::testing::UnorderedElementsAre(
                  odd_uyvy, "color/yuv2bgr_nv12/depth=8u/bound=errors/broken=width",
                  "color/yuv2bgr_nv12/depth=8u/bound=errors/broken=height",
                  "color/bgr2yuv_i420/depth=8u/bound=errors/broken=width",
                  "color/bgr2yuv_i420/depth=8u/bound=errors/broken=height",
                  "color/bayerbg2bgr/depth=8u/bound=errors/broken=width",
                  "color/bayerbg2bgr/depth=8u/bound=errors/broken=height"));
}

TEST(ColorErrors, OpencvMayRefuseOrReplaceTheTarget) {
  expect_all_pass(clvet("check color/bgr2hsv,yuv2gray_420/bound=errors --impl opencv-cpu"), 12);
}

TEST(ColorErrors, OpencvWritesPastTheEndOfAnOddRowOfUyvy) {
  const std::string arguments = odd_uyvy + " --impl opencv-cpu";
  const Outcome run = clvet("check " + arguments);
  if (const std::string version = run.header["libraries/0/version"]; version != "4.6.0") {
    GTEST_SKIP() << "the defect is known in OpenCV 4.6.0, and this is " << version;
  }
  EXPECT_THAT(run.ids("fail"), ElementsAre(odd_uyvy)) << run.text();
  EXPECT_EQ(run.record("uyvy")["reason"], "a write past the end of target");
  const Outcome written = clvet("repro " + arguments);
  ASSERT_EQ(written.status, 0) << written.text();
  const Outcome shown = shell(lines_of(written.out.substr(written.out.find("  c++ "))).front());
  EXPECT_EQ(shown.status, 1) << shown.text();
  EXPECT_THAT(shown.out, HasSubstr("expected"));
}

TEST(ColorAgainstOpencv, ATargetThatItReplacesIsNotJudged) {
  Device device = open_device();
  const std::vector<Adapter> all = color_suite::adapters();
  for (const std::string name : {"opencv", "opencv-cpu"}) {
    const auto loaded = row_named(all, name).load(built("libclvet_opencv.so"));
    loaded->set_up(device);
    Bytes bytes(64);
    const cl::Memory from = device.allocate(48);
    const cl::Memory to = device.allocate(16);
    const View source = {{from.get(), 4, 4, 3, color::Depth::u8, 0, 12}, bytes.data()};
    View target = {{to.get(), 4, 4, 1, color::Depth::u8, 0, 4}, &bytes[48]};
    auto& converter = dynamic_cast<color_suite::Converter&>(*loaded);
    EXPECT_NO_THROW(converter.convert(color::Code::bgr2gray, source, target)) << name;
    target.image.height = 3;
    EXPECT_THROW(converter.convert(color::Code::bgr2gray, source, target),
                 color_suite::TargetReplaced)
        << name;
  }
}

}  // namespace
}  // namespace clvet::testing
