#include <gmock/gmock.h>

#include "color/tiling.hpp"
#include "numeric/random.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using color::Code;
using color::HostImage;
using color::HostOptions;

constexpr HostOptions small_tiles = {.threads = 3, .tile_bytes = 1024, .always_copy = true};

// One conversion for each memory layout.
struct Sample {
  Code code;
  std::size_t source_channels;
  std::size_t target_channels;
  std::size_t source_halves = 2;  // rows for every two of the picture's
  std::size_t target_halves = 2;
};

constexpr std::array<Sample, 6> samples = {{{Code::rgba2gray, 4, 1},
                                            {Code::yuv2bgr_uyvy, 2, 3},
                                            {Code::yuv2bgr_nv12, 1, 3, 3},
                                            {Code::yuv2bgr_yv12, 1, 3, 3},
                                            {Code::bgr2yuv_i420, 3, 1, 2, 3},
                                            {Code::bayergb2bgr, 1, 3}}};

class ColorHost : public ::testing::Test {
 protected:
  ~ColorHost() override { release_kernels(device.context()); }

  // All the memory around the target, after a conversion between two regions of noise.
  Bytes result(const Sample& sample, std::size_t gap, bool pinned,
               const HostOptions& options) const {
    constexpr std::size_t width = 406;
    constexpr std::size_t height = 22;
    constexpr std::size_t half = 50000;
    color::PinnedImage pinned_memory(device.queue(), half, 2, 1);
    Bytes ordinary(2 * half);
    auto* memory = pinned ? static_cast<std::byte*>(pinned_memory.view().data) : ordinary.data();
    Random(1).fill({memory, 2 * half});
    const auto region = [&](std::size_t offset, std::size_t channels, std::size_t halves) {
      return HostImage{memory + offset,     width,
                       height / 2 * halves, channels,
                       color::Depth::u8,    width * channels + gap};
    };
    color::convert_host(device.queue(), sample.code,
                        region(3, sample.source_channels, sample.source_halves),
                        region(half + 5, sample.target_channels, sample.target_halves), options);
    return {memory, memory + 2 * half};
  }

  std::string refused(const HostImage& from, const HostImage& to,
                      const HostOptions& options = {}) const {
    try {
      color::convert_host(device.queue(), Code::rgba2gray, from, to, options);
      return "";
    } catch (const ArgumentError& error) {
      return error.argument();
    }
  }

  Device device = open_device();
};

// `clvet check` judges the result of the plain call.
TEST_F(ColorHost, TilesAndPinnedMemoryChangeNoByte) {
  for (const Sample& sample : samples) {
    for (const std::size_t gap : {0, 7}) {
      SCOPED_TRACE(fmt::format("code {}, gap {}", static_cast<int>(sample.code), gap));
      const Bytes whole = result(sample, gap, false, {});
      EXPECT_TRUE(result(sample, gap, false, small_tiles) == whole);
      EXPECT_TRUE(result(sample, gap, true, small_tiles) == whole);
      EXPECT_TRUE(result(sample, gap, true, {.tile_bytes = 16384, .always_copy = true}) == whole);
    }
  }
}

// The other tests' images are too small for the library to wake its helpers.
TEST_F(ColorHost, HelperThreadsChangeNoByte) {
  constexpr std::size_t width = 1000;
  constexpr std::size_t height = 700;
  for (const std::size_t gap : {0, 7}) {
    Bytes source((4 * width + gap) * height);
    Random(2).fill(source);
    const auto gray = [&](const HostOptions& options) {
      Bytes target((width + gap) * height);
      color::convert_host(device.queue(), Code::rgba2gray,
                          {source.data(), width, height, 4, color::Depth::u8, 4 * width + gap},
                          {target.data(), width, height, 1, color::Depth::u8, width + gap},
                          options);
      return target;
    };
    const Bytes whole = gray({});
    EXPECT_TRUE(gray({.threads = 4, .always_copy = true}) == whole);
    EXPECT_TRUE(gray({.threads = 3, .tile_bytes = 140000, .always_copy = true}) == whole);
  }
}

TEST_F(ColorHost, WorksInPlaceAndSideBySide) {
  for (const HostOptions& options : {HostOptions{}, small_tiles}) {
    std::vector<std::uint8_t> pixels(3 * 2000, 1);
    for (std::size_t i = 0; i < pixels.size(); i += 3) {
      pixels[i] = 9;
    }
    const HostImage left = {pixels.data(), 50, 20, 3, color::Depth::u8, 300};
    HostImage right = left;
    right.data = &pixels[150];
    color::convert_host(device.queue(), Code::bgr2rgb, left, left, options);
    color::convert_host(device.queue(), Code::bgr2ycrcb, left, right, options);
    EXPECT_THAT(std::vector(&pixels[19 * 300 + 147], &pixels[19 * 300 + 153]),
                ::testing::ElementsAre(1, 1, 9, 3, 132, 127));
  }
}

TEST_F(ColorHost, NamesTheArgumentThatItRefuses) {
  Bytes memory(320);
  const HostImage source = {memory.data(), 8, 8, 4};
  const HostImage target = {&memory[256], 8, 8, 1};
  EXPECT_EQ(refused(source, target), "");
  EXPECT_EQ(refused({nullptr, 0, 8, 4}, {nullptr, 0, 8, 1}), "");
  EXPECT_EQ(refused({nullptr, 8, 8, 4}, target), "source.data");
  EXPECT_EQ(refused(source, {&memory[255], 8, 8, 1}), "target.data");
  EXPECT_EQ(refused(source, {&memory[256], 8, 8, 1, color::Depth::u8, SIZE_MAX / 2}),
            "target.step");
  EXPECT_EQ(refused(source, target, {.tile_bytes = 100}), "options.tile_bytes");
  EXPECT_THROW(color::PinnedImage(device.queue(), 8, 8, 5), ArgumentError);
}

TEST(ColorTiling, NoTileExceedsItsBudgetWhateverTheSize) {
  constexpr std::size_t budget = 1 << 20;
  for (const Sample& sample : samples) {
    for (const auto& [width, height] :
         {std::pair<std::size_t, std::size_t>{4, 100'000'000}, {100'000'000, 4}, {30002, 30002}}) {
      const color::Job job = {
          color::find_conversion(sample.code),
          {nullptr, width, height / 2 * sample.source_halves, sample.source_channels},
          {nullptr, width, height / 2 * sample.target_halves, sample.target_channels},
          width,
          height};
      const color::Tiling tiling(job, budget);
      for (const std::size_t index : {std::size_t{0}, tiling.count() / 2, tiling.count() - 1}) {
        const color::Job tile = color::tile_of(job, tiling.region(index)).job;
        EXPECT_LE(std::max(color::span_bytes(tile.source), color::span_bytes(tile.target)), budget);
      }
    }
  }
}

TEST(ColorExample, ConvertsOnTheDeviceAndFromHostMemory) {
  const Outcome run = shell(built("color_example"));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(lines_of(run.out),
              ::testing::ElementsAre("orange in HSV: 15 255 255", "a video frame in RGB: 254 0 0",
                                     "and through pinned memory, in gray: 76"));
}

}  // namespace
}  // namespace clvet::testing
