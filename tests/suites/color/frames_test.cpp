// The suite's tests of video frames.
#include <gmock/gmock.h>

#include "support/drivers.hpp"
#include "support/oclgrind.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::string every_frame = "color/frame_to_rgb,rgb_to_frame";
constexpr std::size_t every_frame_case = 1878;
const std::string from_nv12 = "color/frame_to_rgb/format=nv12/depth=8u";
const std::string to_nv12 = "color/rgb_to_frame/format=nv12/depth=8u";

TEST(Frames, Nv12AndNv21PassOnPocl) {
  expect_all_pass(clvet("check " + every_frame + "/format=nv12,nv21/depth=8u"), 114);
}

TEST(Frames, OclgrindSeesNoInvalidAccessOrRace) {
  expect_clean_under_oclgrind(every_frame + "/format=i420/depth=8u/bound=tight/siting=top", 2);
}

TEST(Frames, BenchVerifiesAndTimes) {
  expect_all_pass(clvet("bench " + from_nv12 + "/size=35x131 --impl clvet"), 1);
  expect_all_pass(clvet("bench " + to_nv12 + "/size=35x131 --impl clvet --input " +
                        source_file("tests/suites/color/small.png")),
                  1);
}

struct FrameDefect {
  std::string name;
  std::string failing;
  std::string passing;  // a case of another promise, which shares the program
  std::string find;
  std::string put;
};

class FrameDefects : public ::testing::TestWithParam<FrameDefect> {};

TEST_P(FrameDefects, IsCaught) {
  const FrameDefect& defect = GetParam();
  const Outcome run =
      clvet("check " + defect.failing + " " + defect.passing, plant_edit(defect.find, defect.put));
  EXPECT_EQ(run.ids("fail"), Strings{defect.failing}) << run.text();
  EXPECT_EQ(run.ids("pass").size(), defect.passing.empty() ? 0 : 1) << run.text();
}

const std::string hd = "/bound=formula/matrix=bt709/range=limited";
const std::string channel_start = "Floats value = c.bias[channel] * scale;";
const std::string second_plane = "PLANE(yuv1, 1)";
const std::string lumas_pitch =
    "{yuv1 + given.offsets[1], min(given.pitches[0], given.pitches[1])}";

INSTANTIATE_TEST_SUITE_P(
    Planted, FrameDefects,
    ::testing::Values(
        // The chroma of RGB then has the gains of BT.601.
        FrameDefect{"matrix", from_nv12 + hd, "", channel_start,
                    channel_start + "u = 128 + (u - 128) * (1.772f / 1.8556f);"
                                    "v = 128 + (v - 128) * (1.402f / 1.5748f);"},
        FrameDefect{"range", from_nv12 + hd, "", channel_start,
                    channel_start + "y = 16 + y * (219.0f / 255);"},
        FrameDefect{"siting", from_nv12 + "/bound=formula/siting=left",
                    from_nv12 + "/bound=formula/siting=center", "SITED_LEFT 1", "SITED_LEFT 0"},
        FrameDefect{"pitch", from_nv12 + "/bound=formula/planes=pitched", from_nv12 + hd,
                    second_plane, lumas_pitch}),
    [](const auto& named) { return named.param.name; });

INSTANTIATE_TEST_SUITE_P(
    ReleasePlanted, FrameDefects,
    ::testing::Values(
        FrameDefect{"matrix_from_rgb", to_nv12 + hd, "", "row.first.run, row.second.run",
                    "row.first.run * (0.299f / 0.2126f), row.second.run * (0.587f / 0.7152f)"},
        FrameDefect{"siting_from_rgb", to_nv12 + "/bound=formula/siting=top",
                    to_nv12 + "/bound=formula/siting=left", "SITED_TOP 2", "SITED_TOP 0"},
        FrameDefect{"pitch_from_rgb", to_nv12 + "/bound=formula/planes=pitched", to_nv12 + hd,
                    second_plane, lumas_pitch},
        FrameDefect{"odd_width", from_nv12 + "/bound=formula/planes=odd",
                    from_nv12 + "/bound=formula/planes=pitched", "unit, unit, (run.count + 1) / 2",
                    "unit, unit, max(run.count / 2, 1)"},
        FrameDefect{"rough_rounding", from_nv12 + "/bound=tight/matrix=bt709/range=limited",
                    from_nv12 + hd, "return nearest(value);", "return nearest(value + 0.012f);"},
        FrameDefect{"scale_before_clamp", from_nv12 + "/bound=tight/samples=scaled", from_nv12 + hd,
                    "value, c.low[channel], c.high[channel]", "value, 0, SAMPLE_MAX"},
        FrameDefect{"unused_bits", "color/rgb_to_frame/format=p010/depth=8u" + hd, "",
                    "block.luma << LUMA_SHIFT", "(block.luma << LUMA_SHIFT) + 1"}),
    [](const auto& named) { return named.param.name; });

// Only the first rows of a benchmark meet the oracle; the others must repeat them.
TEST(ReleaseFrames, BenchFindsOneWrongPixelFarDown) {
  const Outcome run =
      clvet("bench " + from_nv12 + "/size=32x400 --impl clvet",
            plant_edit("write_chroma(job, run, p);",
                       "if (run.y == 300 && run.x == 0) *plane_at(job, 0, 3, 300) ^= 8;"));
  EXPECT_THAT(run.record("nv12")["input"], HasSubstr("pixel (3, 300)")) << run.text();
}

// Builds the reproducer by the command in its bug report, and returns what `repro` printed.
std::string expect_reproducer_to_fail(const std::string& arguments, const Variables& planted = {}) {
  const Outcome written = clvet("repro " + arguments, planted);
  EXPECT_EQ(written.status, 0) << written.text();
  const Outcome run =
      shell(lines_of(written.out.substr(written.out.find("  c++ "))).front(), planted);
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.out, AllOf(HasSubstr("got"), HasSubstr("expected")));
  return written.out;
}

TEST(ReleaseFrames, AReproducerIsShrunkAndFailsOnlyWhereTheDefectIs) {
  const Variables planted = plant_edit(channel_start, channel_start + "y += 9;");
  for (const std::string& id : {from_nv12 + hd, from_nv12 + "/bound=formula/planes=host"}) {
    EXPECT_THAT(expect_reproducer_to_fail(id, planted), HasSubstr("input    2x2 pixels"));
    EXPECT_EQ(shell("./a.out").status, 0);
  }
}

class Swscale : public ::testing::Test {
 protected:
  static Outcome run(const std::string& arguments) {
    Outcome outcome = clvet(arguments + " --impl swscale");
    if (outcome.err.find("cannot be loaded") != std::string::npos) {
      skip_test("libswscale is not installed");
    }
    return outcome;
  }
};

// An implementation that shares nothing with ours agrees with the oracle. These cases avoid its
// defects, which docs/video.md lists.
TEST_F(Swscale, PassesInEachMatrixAndSiting) {
  expect_all_pass(
      run("check color/rgb_to_frame/format=nv12,i422,p010/depth=8u/bound=formula/range=limited "
          "color/frame_to_rgb/format=nv12,i444/depth=8u/bound=formula/range=full "
          "color/frame_to_rgb,rgb_to_frame/format=i420_10/depth=8u/bound=formula/"
          "siting=left,center,top_left,top,bottom_left,bottom"),
      27);
}

TEST_F(Swscale, SkipsWhatItLacks) {
  const Outcome outcome =
      run("check color/bgr2hsv/depth=8u/bound=exact " + from_nv12 + "/samples=scaled");
  EXPECT_EQ(outcome.ids("skip").size(), 2U) << outcome.text();
}

using ReleaseSwscale = Swscale;

TEST_F(ReleaseSwscale, ItsDarkWhiteAt16BitsIsFoundAndReproduced) {
  const std::string id = "color/frame_to_rgb/format=i444/depth=16u" + hd;
  if (run("check " + id).ids("fail").empty()) {
    skip_test("this libswscale has 65535 for white");
  }
  expect_reproducer_to_fail(id + " --impl swscale");
}

TEST(ReleaseFrames, EveryCasePassesOnEachDriver) {
  for (const std::string name : {"pocl-3", "rusticl", "pocl-7", "intel"}) {
    if (is_installed(name)) {
      expect_all_pass(clvet("check " + every_frame, driver(name).variables), every_frame_case);
    }
  }
}

TEST(ReleaseFrames, OclgrindSeesNoInvalidAccessOrRace) {
  expect_clean_under_oclgrind(every_frame, every_frame_case);
}

// against_zimg.c prints the largest difference for each file, and fails if one exceeds a code.
TEST(ReleaseFrames, DecodedByFfmpegAreWithinACodeOfZimg) {
  const std::string packages = "libavformat libavcodec libavutil zimg";
  if (shell("command -v ffmpeg && pkg-config " + packages).status != 0) {
    skip_test("it needs ffmpeg, and the development files of " + packages);
  }
  const Outcome run = shell(
      "set -e\n"
      "cc -std=c99 -O1 -Wall -Wextra -Werror -I$SOURCE/include "
      "$SOURCE/tests/suites/color/against_zimg.c \\\n"
      "  -L$BUILD -Wl,-rpath,$BUILD -lclvet_c -lOpenCL -lm $(pkg-config --cflags --libs " +
          packages +
          ")\n"
          "encode() {\n"
          "  ffmpeg -v error -f lavfi -i testsrc2=500x282,noise=alls=60 -frames:v 1 -pix_fmt $1 "
          "\\\n"
          "    -c:v libx264 -colorspace $2 -color_range $3 -chroma_sample_location $4 "
          "$1-$2-$3-$4.mkv\n"
          "}\n"
          "for format in yuv420p yuv420p10le; do\n"
          "  for matrix in smpte170m bt709 bt2020nc; do\n"
          "    encode $format $matrix tv left; encode $format $matrix pc left\n"
          "  done\n"
          "  for siting in center topleft top bottomleft bottom; do encode $format bt709 tv "
          "$siting; done\n"
          "done\n"
          "for format in yuv422p yuv422p10le yuv444p yuv444p10le; do encode $format bt709 tv left; "
          "done\n"
          "./a.out *.mkv",
      {{"BUILD", built("")}, {"SOURCE", source_file("")}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(lines_of(run.out).size(), 26U);
  EXPECT_THAT(run.err, IsEmpty());
  std::fputs(run.out.c_str(), stdout);
}

}  // namespace
}  // namespace clvet::testing
