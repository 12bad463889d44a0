// libclvet's calls for video frames. `clvet check` judges their values.
#include <gmock/gmock.h>

#include "clvet/color_frames.hpp"
#include "color/tiling.hpp"
#include "numeric/random.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using color::Frame;
using color::FrameLayout;
using color::FrameOptions;
using color::PixelFormat;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Bytes noise(std::size_t size) {
  Bytes bytes(size);
  Random(size).fill(bytes);
  return bytes;
}

class FrameApi : public ::testing::Test {
 protected:
  FrameApi() {
    device.write(yuv_memory.get(), 0, yuv_bytes);
    device.write(rgb_memory.get(), 0, Bytes(rgb.bytes));
  }
  ~FrameApi() override { release_kernels(device.context()); }

  // The argument that is refused, or "" if the call is accepted. A refusal enqueues nothing.
  std::string refused(const Frame& from, const Frame& to, const FrameOptions& options = {}) const {
    cl_event done = nullptr;
    try {
      color::convert_frame(device.queue(), from, to, options, {.done = &done});
      const cl::Event owner(done);
      EXPECT_EQ(clWaitForEvents(1, &done), CL_SUCCESS);
      return "";
    } catch (const ArgumentError& error) {
      EXPECT_EQ(done, nullptr);
      return error.argument();
    }
  }

  Bytes on_device() const {
    Bytes bytes(rgb.bytes);
    device.read(rgb_memory.get(), 0, bytes);
    return bytes;
  }

  Bytes on_host(const color::ConstHostFrame& from, const color::HostOptions& options = {}) const {
    Bytes bytes(rgb.bytes);
    color::convert_frame_host(device.queue(), from, rgb.in_memory(bytes.data()), {}, options);
    return bytes;
  }

  cl::Memory image(std::size_t width, std::size_t height,
                   cl_image_format format = {CL_R, CL_UNORM_INT8}) const {
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height};
    return cl::create<cl::Memory>("clCreateImage", clCreateImage, device.context(),
                                  cl_mem_flags{CL_MEM_READ_ONLY}, &format, &shape, nullptr);
  }

  Device device = open_device();
  const FrameLayout nv12 = {PixelFormat::nv12, 45, 27};
  const FrameLayout rgb = {PixelFormat::rgb, 45, 27};
  const Bytes yuv_bytes = noise(nv12.bytes);
  cl::Memory yuv_memory = device.allocate(nv12.bytes);
  cl::Memory rgb_memory = device.allocate(rgb.bytes);
  const Frame source = nv12.in_buffer(yuv_memory.get());
  const Frame target = rgb.in_buffer(rgb_memory.get());
};

template <class Value, class Change>
Value changed(Value value, Change change) {
  change(value);
  return value;
}

TEST_F(FrameApi, APlaneThatDoesNotFitIsRefusedByName) {
  for (const std::size_t more : {std::size_t{1}, SIZE_MAX / 2}) {
    EXPECT_EQ(refused(changed(source, [&](Frame& f) { f.planes[1].offset += more; }), target),
              "source.planes[1].buffer");
    EXPECT_EQ(refused(changed(source, [&](Frame& f) { f.planes[1].pitch += more; }), target),
              "source.planes[1].buffer");
    EXPECT_EQ(refused(source, changed(target, [&](Frame& f) { f.planes[0].pitch += more; })),
              "target.planes[0].buffer");
  }
  // The chroma of an odd width takes one byte more than the luma.
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.planes[1].pitch = 45; }), target),
            "source.planes[1].pitch");
  EXPECT_EQ(refused(nv12.in_buffer(yuv_memory.get(), SIZE_MAX), target), "source.planes[0].buffer");
  EXPECT_EQ(on_device(), Bytes(rgb.bytes));
  EXPECT_EQ(refused(source, target), "");
}

TEST_F(FrameApi, NamesAnyOtherArgumentThatItRefuses) {
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.planes[1] = {}; }), target),
            "source.planes[1].buffer");
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.planes[2] = f.planes[1]; }), target),
            "source.planes[2].buffer");
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.format = PixelFormat{19}; }), target),
            "source.format");
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.depth = color::Depth::u16; }), target),
            "source.depth");
  EXPECT_EQ(refused(changed(source, [](Frame& f) { f.width = SIZE_MAX; }), target), "source.width");
  EXPECT_EQ(refused(source, changed(target, [](Frame& f) { --f.height; })), "target.height");
  EXPECT_EQ(refused(source, source), "target.format");
  EXPECT_EQ(refused(source, target, {.matrix = color::Matrix{3}}), "options.matrix");
  EXPECT_EQ(refused(source, target, {.scale = {1, NAN, 1}}), "options.scale");
  EXPECT_EQ(refused(target, source, {.offset = {0, 0, 1}}), "options.offset");
  EXPECT_EQ(refused(nv12.in_buffer(rgb_memory.get()), target), "target.planes[0].buffer");
  EXPECT_EQ(refused(target, changed(source, [](Frame& f) { --f.planes[1].offset; })),
            "target.planes[1].buffer");
  EXPECT_EQ(refused({PixelFormat::nv12, 0, 5}, {PixelFormat::rgb, 0, 5}), "");
  EXPECT_THROW(FrameLayout(PixelFormat::rgba, INT32_MAX, INT32_MAX, color::Depth::f32),
               ArgumentError);
}

TEST_F(FrameApi, RefusesAnImageThatCannotHoldItsPlane) {
  const auto with_chroma = [&](const cl::Memory& memory, std::size_t pitch = 0) {
    return refused(changed(source,
                           [&](Frame& f) {
                             f.planes[1] = {memory.get(), 0, pitch};
                           }),
                   target);
  };
  EXPECT_EQ(with_chroma(image(45, 14)), "source.planes[1].buffer");
  EXPECT_EQ(with_chroma(image(46, 13)), "source.planes[1].buffer");
  EXPECT_EQ(with_chroma(image(46, 14, {CL_R, CL_UNORM_INT16})), "source.planes[1].buffer");
  EXPECT_EQ(with_chroma(image(46, 14, {CL_RGBA, CL_UNORM_INT8})), "source.planes[1].buffer");
  EXPECT_EQ(with_chroma(image(46, 14), 46), "source.planes[1].pitch");
}

TEST_F(FrameApi, WithImagesItWaitsForEventsOnAQueueThatRunsOutOfOrder) {
  const cl::Memory chroma = image(46, 14);
  const auto queue = cl::create<cl::Queue>(
      "clCreateCommandQueue", clCreateCommandQueue, device.context(), device.id(),
      cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE});
  const Bytes expected = on_host(nv12.in_memory(yuv_bytes.data()));
  const auto gate = cl::create<cl::Event>("clCreateUserEvent", clCreateUserEvent, device.context());
  cl_event first = gate.get();
  cl_event done = nullptr;
  color::convert_frame(queue.get(),
                       changed(source, [&](Frame& f) { f.planes[1] = {chroma.get()}; }), target, {},
                       {{&first, 1}, &done});
  const cl::Event owner(done);
  const std::array<std::size_t, 3> origin = {};
  const std::array<std::size_t, 3> region = {46, 14, 1};
  clEnqueueWriteImage(device.queue(), chroma.get(), CL_TRUE, origin.data(), region.data(), 0, 0,
                      &yuv_bytes[nv12.planes[1].offset], 0, nullptr, nullptr);
  clSetUserEventStatus(first, CL_COMPLETE);
  clWaitForEvents(1, &done);
  EXPECT_TRUE(on_device() == expected);
}

// As a decoder has it: more rows than the picture, and a wider pitch.
TEST_F(FrameApi, ASurfaceGivesTheSameInOrdinaryAndPinnedMemoryAndInTiles) {
  constexpr std::size_t pitch = 64;
  constexpr std::size_t rows = 32;
  color::PinnedImage pinned(device.queue(), pitch, rows * 3 / 2, 1);
  Bytes ordinary(pitch * rows * 3 / 2);
  ASSERT_EQ(refused(source, target), "");
  for (void* memory : {pinned.view().data, static_cast<void*>(ordinary.data())}) {
    const color::HostFrame surface = {
        PixelFormat::nv12, 45, 27, {{{memory, 0, pitch}, {memory, rows * pitch, pitch}}}};
    for (std::size_t i = 0; i < 2; ++i) {
      const auto [offset, row_bytes, count] = nv12.planes[i];
      for (std::size_t y = 0; y < count; ++y) {
        std::memcpy(static_cast<std::byte*>(memory) + (i * rows + y) * pitch,
                    &yuv_bytes[offset + y * row_bytes], row_bytes);
      }
    }
    EXPECT_TRUE(on_host(surface) == on_device());
    EXPECT_TRUE(on_host(surface, {.always_copy = true}) == on_device());
    EXPECT_TRUE(on_host(surface, {.tile_bytes = 1024, .always_copy = true}) == on_device());
  }
}

TEST_F(FrameApi, WritesPlanesThatLieSideBySideInPinnedMemory) {
  const Bytes colors = noise(rgb.bytes);
  const auto encoded = [&](const color::HostOptions& options) {
    color::PinnedImage pinned(device.queue(), 100, 27, 1);
    auto* memory = static_cast<std::byte*>(pinned.view().data);
    std::fill_n(memory, 2700, std::byte{7});
    color::convert_frame_host(device.queue(), rgb.in_memory(colors.data()),
                              {PixelFormat::nv12, 45, 27, {{{memory, 0, 100}, {memory, 50, 100}}}},
                              {}, options);
    return Bytes(memory, memory + 2700);
  };
  EXPECT_TRUE(encoded({.tile_bytes = 1024, .always_copy = true}) == encoded({}));
}

using ReleaseFrameApi = FrameApi;

TEST_F(ReleaseFrameApi, IgnoresTheUnusedBitsOfTenBitSamples) {
  for (const auto& [format, used] :
       {std::pair(PixelFormat::p010, 0xffc0), std::pair(PixelFormat::i420_10, 0x03ff)}) {
    const FrameLayout layout(format, 45, 27);
    Bytes words = noise(layout.bytes);
    const Bytes with_noise = on_host(layout.in_memory(words.data()));
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] &= static_cast<std::byte>(used >> 8 * (i % 2));
    }
    EXPECT_TRUE(on_host(layout.in_memory(words.data())) == with_noise);
  }
}

TEST(FrameTiling, NoTileExceedsItsBudget) {
  for (std::size_t yuv = 0; !color::frame_formats()[yuv].is_rgb(); ++yuv) {
    for (const FrameLayout& rgb :
         {FrameLayout(PixelFormat::rgb, 1, 501), FrameLayout(PixelFormat::rgb, 501, 1),
          FrameLayout(PixelFormat::rgba, 77, 45, color::Depth::f32),
          FrameLayout(PixelFormat::rgb_planar, 77, 45, color::Depth::f32)}) {
      const FrameLayout frame(static_cast<PixelFormat>(yuv), rgb.width, rgb.height);
      const Bytes memory(frame.bytes + rgb.bytes);
      const color::FrameJob job =
          color::checked_job(frame.in_memory(&memory[rgb.bytes]), rgb.in_memory(memory.data()), {});
      const color::Tiling tiling(job, 1024);
      for (std::size_t i = 0; i < tiling.count(); ++i) {
        const auto tile = color::tile_of(job, tiling.region(i));
        ASSERT_LE(std::max(tile.upload.bytes, tile.download.bytes), 1024U);
      }
    }
  }
}

TEST(FrameExample, ConvertsARawVideoFileAndLosesNothing) {
  // Two frames of 2x1 pixels: the red of BT.709, and then black and white.
  const std::string video = write_file("film.nv12", "\x3f\x3f\x66\xf0\x10\xeb\x80\x80");
  const auto convert = [&](const std::string& size, const std::string& output) {
    return shell(built("raw_video") + " " + size + " nv12 " + video + " rgb " + output +
                 " bt709 limited");
  };
  EXPECT_EQ(convert("2x1", "film.rgb").text(), "frames converted: 2\n");
  const std::string rgb = read_file(scratch() / "film.rgb");
  EXPECT_THAT(std::vector<std::uint8_t>(rgb.begin(), rgb.end()),
              ElementsAre(255, 1, 0, 255, 1, 0, 0, 0, 0, 255, 255, 255));
  EXPECT_THAT(convert("2x2", "other.rgb").err, HasSubstr("ends with 2 bytes of a frame of 6"));
  EXPECT_THAT(convert("2x1", video).err, HasSubstr("File exists"));
}

}  // namespace
}  // namespace clvet::testing
