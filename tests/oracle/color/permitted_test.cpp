#include "oracle/color/permitted.hpp"

#include <gmock/gmock.h>

#include "oracle/color/video.hpp"

namespace clvet::color_oracle {
namespace {

Permitted of_pixel(const std::string& name, Depth depth, Accuracy accuracy, const Color& color) {
  const Conversion& conversion = row_named(conversions(), name);
  const Picture picture = {conversion.source, depth, conversion.source.channels, 1, 1};
  std::array<std::byte, 16> bytes{};
  picture.set(bytes.data(), 0, 0, color);
  return permitted(conversion, accuracy, picture, bytes.data(), 0, 0);
}

void expect_ideal(const std::string& name, const Color& from, const Color& to, double error) {
  const Permitted ideal = of_pixel(name, Depth::f32, Accuracy::ideal, from);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_LE(ideal.distance(i, to[i]), error) << name << ", component " << i;
  }
}

TEST(ColorOracle, GivesTheWellKnownCoordinatesOfSrgbColors) {
  expect_ideal("rgb2lab", {1, 0, 0}, {53.24, 80.09, 67.20}, 0.01);
  expect_ideal("rgb2lab", {0.5, 0.5, 0.5}, {53.39, 0, 0}, 0.01);
  expect_ideal("lrgb2lab", {0.5, 0.5, 0.5}, {76.07, 0, 0}, 0.01);
  expect_ideal("rgb2luv", {0, 0, 1}, {32.30, -9.40, -130.34}, 0.01);
  expect_ideal("lab2rgb", {53.24, 80.09, 67.20}, {1, 0, 0}, 0.001);
  expect_ideal("luv2rgb", {32.30, -9.40, -130.34}, {0, 0, 1}, 0.002);
  expect_ideal("rgb2hsv", {1, 0, 0.5}, {330, 1, 1}, 0);
  expect_ideal("rgb2hls", {0.25, 0.5, 0.75}, {210, 0.5, 0.5}, 0);
  expect_ideal("hls2rgb", {210, 0.5, 0.5}, {0.25, 0.5, 0.75}, 0);
}

TEST(ColorOracle, GivesTheWellKnownCodesOfRedInEachVideoStandard) {
  const auto red = [](const char* format, const char* matrix, bool is_full_range) {
    const FrameFormat& yuv = row_named(yuv_formats(), format);
    const FrameConversion conversion = {{row_named(rgb_formats(), "rgb"), Depth::u8, 1, 1},
                                        {yuv, yuv.bits == 8 ? Depth::u8 : Depth::u16, 1, 1},
                                        {row_named(video_matrices, matrix), is_full_range}};
    const std::array<std::byte, 3> pixel = {std::byte{255}};
    const Permitted codes = permitted(conversion, Accuracy::tight, {pixel.data()}, 0, 0);
    return std::array{codes.components[0].low, codes.components[1].low, codes.components[2].low};
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(red("i444", "bt601", false), ElementsAre(81, 90, 240));
  EXPECT_THAT(red("i444", "bt601", true), ElementsAre(76, 85, 255));
  EXPECT_THAT(red("i444", "bt709", false), ElementsAre(63, 102, 240));
  EXPECT_THAT(red("i444_10", "bt709", false), ElementsAre(250, 409, 960));
  EXPECT_THAT(red("i444_10", "bt2020", false), ElementsAre(294, 387, 960));
}

TEST(ColorOracle, HueIsCircularButKeepsToOneTurn) {
  const Permitted red = of_pixel("rgb2hls", Depth::u8, Accuracy::tight, {255, 0, 0});
  EXPECT_EQ(red.distance(0, 0), 0);
  EXPECT_EQ(red.distance(0, 180), 0);
  EXPECT_EQ(red.distance(0, 179), 1);
  EXPECT_GT(of_pixel("rgb2hls", Depth::u8, Accuracy::tight, {255, 255, 0}).distance(0, 210), 0);
  EXPECT_GT(red.distance(1, std::nan("")), 0);
}

TEST(ColorOracle, PlanarChromaRowsShareTheImagesRows) {
  // With a height of 6, V begins in the middle of a row.
  const Picture picture = {format_named("yuv_i420"), Depth::u8, 1, 4, 6, 6};
  EXPECT_EQ(picture.locate(2, 2, 1), 63U);
  EXPECT_EQ(picture.locate(0, 0, 2), 72U);
}

}  // namespace
}  // namespace clvet::color_oracle
