#include <gmock/gmock.h>

#include <thread>

#include "clvet/color.hpp"
#include "oracle/color/conversions.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using color::Code;
using color::Image;

class ColorApi : public ::testing::Test {
 protected:
  ~ColorApi() override { release_kernels(device.context()); }

  // The argument that is refused, or "" if the call is accepted.
  std::string refused(const Image& from, const Image& to, Code code = Code::rgba2gray) const {
    try {
      color::convert(device.queue(), code, from, to);
      device.finish();
      return "";
    } catch (const ArgumentError& error) {
      return error.argument();
    }
  }

  Device device = open_device();
  cl::Memory colors = device.allocate(256);
  cl::Memory grays = device.allocate(64);
  Image source = {colors.get(), 8, 8, 4};
  Image target = {grays.get(), 8, 8, 1};
};

TEST_F(ColorApi, NamesTheArgumentThatItRefuses) {
  const auto with = [](Image image, auto Image::*field, auto value) {
    image.*field = value;
    return image;
  };
  EXPECT_EQ(refused(source, target), "");
  EXPECT_EQ(refused(with(source, &Image::channels, 2U), target), "source.channels");
  EXPECT_EQ(refused(source, with(target, &Image::depth, color::Depth::f32)), "target.depth");
  EXPECT_EQ(refused(with(source, &Image::step, 31U), target), "source.step");
  EXPECT_EQ(refused(with(source, &Image::offset, 1U), target), "source.buffer");
  EXPECT_EQ(refused(with(source, &Image::buffer, nullptr), target), "source.buffer");
  EXPECT_EQ(refused(source, with(target, &Image::height, 7U)), "target.height");
  EXPECT_EQ(refused(with(source, &Image::width, SIZE_MAX / 4 + 1), target), "source.width");
  EXPECT_EQ(refused(with(source, &Image::step, SIZE_MAX / 7 + 1), target), "source.buffer");
}

TEST_F(ColorApi, RefusesOverlapButNotRegionsSideBySide) {
  const Image left = {.buffer = colors.get(), .width = 4, .height = 4, .channels = 4, .step = 32};
  Image right = {.buffer = colors.get(), .width = 4, .height = 4, .offset = 16, .step = 32};
  EXPECT_EQ(refused(left, right), "");
  right.offset = 29;
  EXPECT_EQ(refused(left, right), "target.buffer");
}

TEST_F(ColorApi, RefusesWhatAFormatCannotHold) {
  const auto image = [&](const cl::Memory& memory, std::size_t width, std::size_t height,
                         std::size_t channels) {
    return Image{memory.get(), width, height, channels};
  };
  EXPECT_EQ(refused(image(grays, 3, 2, 2), image(colors, 3, 2, 3), Code::yuv2bgr_uyvy),
            "source.width");
  EXPECT_EQ(refused(image(grays, 4, 4, 1), image(colors, 4, 2, 3), Code::yuv2bgr_nv12),
            "source.height");
  EXPECT_EQ(refused(image(grays, 4, 6, 1), image(colors, 4, 6, 3), Code::yuv2bgr_nv12),
            "target.height");
  EXPECT_EQ(refused(image(colors, 4, 3, 3), image(grays, 4, 4, 1), Code::bgr2yuv_i420),
            "source.height");
  EXPECT_EQ(refused(image(grays, 2, 8, 1), image(colors, 2, 8, 3), Code::bayerbg2bgr),
            "source.width");
  EXPECT_EQ(refused({colors.get(), 1, 1, 3, color::Depth::u16},
                    {grays.get(), 1, 1, 3, color::Depth::u16}, Code::bgr2hsv),
            "source.depth");
  EXPECT_EQ(refused(source, target, static_cast<Code>(42)), "code");
  EXPECT_EQ(refused(source, target, color::with_opencv_bits(Code::rgba2gray)), "code");
  EXPECT_EQ(
      refused({colors.get(), 1, 1, 3, color::Depth::f32}, {grays.get(), 1, 1, 3, color::Depth::f32},
              color::with_opencv_bits(Code::bgr2lab)),
      "source.depth");
}

TEST_F(ColorApi, RefusesABufferThatAKernelMayNotWrite) {
  const auto fixed =
      cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, device.context(),
                             cl_mem_flags{CL_MEM_READ_ONLY}, std::size_t{64}, nullptr);
  EXPECT_EQ(refused(source, {fixed.get(), 8, 8, 1}), "target.buffer");
}

TEST_F(ColorApi, WorksInPlaceOnlyWherePixelsKeepTheirSizeAndNeedNoNeighbours) {
  EXPECT_EQ(refused(source, source, Code::rgba2bgra), "");
  EXPECT_EQ(refused(source, {colors.get(), 8, 8, 3}, Code::rgba2bgr), "target.buffer");
  EXPECT_EQ(refused(target, target, Code::bayerbg2gray), "target.buffer");
}

TEST_F(ColorApi, WrapsAHueOfAnyNumberOfTurns) {
  std::array<float, 9> pixels = {120, 1, 1, 120 - 720, 1, 1, 120 + 3600, 1, 1};
  const color::HostImage image = {pixels.data(), 3, 1, 3, color::Depth::f32};
  color::convert_host(device.queue(), Code::hsv2rgb, image, image);
  EXPECT_THAT(pixels, ::testing::Pointwise(::testing::FloatNear(1e-6F),
                                           std::array<float, 9>{0, 1, 0, 0, 1, 0, 0, 1, 0}));
}

TEST_F(ColorApi, KeepsDarkColorsDarkThroughLuvAndGivesOpencvsLabOnRequest) {
  using Pixel = std::array<std::uint8_t, 3>;
  const auto converted = [&](Code code, Pixel pixel) {
    color::convert_host(device.queue(), code, {pixel.data(), 1, 1, 3}, {pixel.data(), 1, 1, 3});
    return pixel;
  };
  EXPECT_THAT(converted(Code::luv2bgr, converted(Code::bgr2luv, {17, 1, 0})),
              ::testing::Each(::testing::Le(17 + 23)));
  EXPECT_EQ(converted(Code::bgr2lab, {10, 24, 18}), (Pixel{19, 123, 135}));
  EXPECT_EQ(converted(color::with_opencv_bits(Code::bgr2lab), {10, 24, 18}), (Pixel{19, 120, 135}));
}

TEST(ColorCodes, AreDescribedAsTheOracleHasThem) {
  ASSERT_EQ(color::codes().size(), color_oracle::conversions().size());
  for (const color_oracle::Conversion& conversion : color_oracle::conversions()) {
    SCOPED_TRACE(conversion.name);
    const auto code = static_cast<Code>(conversion.code);
    const color::CodeInfo info = color::describe(code);
    EXPECT_EQ(color::find_code(info.name), code);
    EXPECT_EQ(color::find_code(conversion.name), code);
    EXPECT_EQ(info.depths.size(), conversion.depths().size());
    EXPECT_EQ(info.source_channels.front(), conversion.channel_counts().front().source);
    EXPECT_EQ(info.target_channels.front(), conversion.channel_counts().front().target);
  }
  EXPECT_EQ(color::describe(color::with_opencv_bits(Code::rgb2lab)).name, "rgb2lab");
  EXPECT_EQ(color::find_code("COLOR_BayerRGGB2BGR_VNG"), Code::bayerbg2bgr_vng);
  EXPECT_EQ(color::find_code("color_"), std::nullopt);
  EXPECT_THROW(color::describe(static_cast<Code>(-1)), ArgumentError);
}

TEST(ColorCodes, GiveTheTargetsSize) {
  EXPECT_EQ(color::target_size(Code::yuv2bgr_nv12, {1920, 1620}), (color::Size{1920, 1080}));
  EXPECT_EQ(color::target_size(Code::bgr2yuv_i420, {1920, 1080}), (color::Size{1920, 1620}));
  EXPECT_EQ(color::target_size(Code::bgr2hsv, {5, 3}), (color::Size{5, 3}));
  EXPECT_THROW(color::target_size(Code::bgr2yuv_uyvy, {5, 3}), ArgumentError);
}

TEST_F(ColorApi, WaitsForEventsWithoutBlocking) {
  for (const std::size_t height : {8, 0}) {
    source.height = target.height = height;
    const auto gate =
        cl::create<cl::Event>("clCreateUserEvent", clCreateUserEvent, device.context());
    const std::array wait_for = {gate.get()};
    cl_event done = nullptr;
    color::convert(device.queue(), Code::rgba2gray, source, target, {wait_for, &done});
    const cl::Event owned(done);
    EXPECT_GT(cl::query<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_COMPLETE);
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
    EXPECT_EQ(clWaitForEvents(1, &done), CL_SUCCESS);
  }
}

TEST_F(ColorApi, IsSafeFromSeveralThreads) {
  constexpr std::size_t side = 8;
  Bytes pixels(side * side * 4);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = static_cast<std::byte>(i / 4);  // a gray colour converts to its own level
  }
  device.write(colors.get(), 0, pixels);
  device.write(grays.get(), 0, Bytes(side * side));
  {
    std::vector<std::jthread> threads;
    for (std::size_t row = 0; row < side; ++row) {
      threads.emplace_back([&, row] {
        for (std::size_t i = row * side; i < (row + 1) * side; ++i) {
          color::convert(
              device.queue(), Code::rgba2gray,
              {.buffer = colors.get(), .width = 1, .height = 1, .channels = 4, .offset = 4 * i},
              {.buffer = grays.get(), .width = 1, .height = 1, .offset = i});
        }
      });
    }
  }
  Bytes result(side * side);
  device.read(grays.get(), 0, result);
  for (std::size_t i = 0; i < result.size(); ++i) {
    EXPECT_EQ(result[i], static_cast<std::byte>(i));
  }
}

TEST_F(ColorApi, LetsGoOfTheContextWhenAsked) {
  const auto references = [&] {
    return cl::query<cl_uint>(clGetContextInfo, device.context(), CL_CONTEXT_REFERENCE_COUNT);
  };
  ASSERT_EQ(refused(source, target), "");
  const cl_uint held = references();
  release_kernels(device.context());
  // The driver may drop the finished launch's own references a little later.
  for (int i = 0; i < 1000 && references() >= held; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  EXPECT_LT(references(), held);
  EXPECT_EQ(refused(source, target), "");
}

}  // namespace
}  // namespace clvet::testing
