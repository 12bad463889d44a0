// A program written against 0.1.0's public headers. No later release may need a change here.
#include <clvet/color.hpp>
#include <clvet/opencl.hpp>
#include <clvet/testing.hpp>

#include <array>
#include <iostream>
#include <utility>

#include "blas_calls.hpp"
#include "color_codes.hpp"

namespace {

namespace blas = clvet::blas;
namespace color = clvet::color;
namespace testing = clvet::testing;

using testing::Buffer;

void expect(bool holds, const std::string& what) {
  std::cout << (holds ? "ok: " : "WRONG: ") << what << "\n";
}

void use_blas(cl_command_queue queue) {
  const Buffer x = Buffer::input(queue, "x", std::array{1.0F, 2.0F});
  Buffer y = Buffer::in_out(queue, "y", std::array{10.0F, 20.0F});
  const auto axpy = [&](std::size_t size, const clvet::Events& events) {
    blas::axpy<float>(queue, 3, {x.memory(), size}, {y.memory(), size}, events);
  };
  cl_event done = nullptr;
  axpy(2, {.wait_for = {}, .done = &done});
  expect(clWaitForEvents(1, &done) == CL_SUCCESS && clReleaseEvent(done) == CL_SUCCESS, "event");
  expect(y.matches(std::array{13.0, 26.0}) == testing::passed && x.intact(), "axpy");
  y.reset();
  expect(y.size() == 2 && y.read<float>() == std::vector{10.0F, 20.0F}, "reset");

  const testing::Measurement time = testing::measure(queue, [&] { axpy(2, {}); });
  expect(time.median > 0 && time.spread >= 0 && !time.samples.empty(), "measure");
  std::cerr << time << time.steady << "\n";

  try {
    axpy(1000, {});
  } catch (const clvet::ArgumentError& error) {
    expect(error.argument().starts_with('x') && blas::classic::status_of(error) < 0, "refusal");
  }
}

void use_color(cl_command_queue queue) {
  const std::array<cl_uchar, 3> orange = {0, 128, 255};
  const std::array<cl_uchar, 3> reversed = {255, 128, 0};
  const Buffer source = Buffer::input(queue, "source", orange);
  const Buffer target = Buffer::output<cl_uchar>(queue, "target", 3);
  color::convert(queue, color::Code::bgr2rgb, {source.memory(), 1, 1, 3, color::Depth::u8, 0, 0},
                 {.buffer = target.memory(),
                  .width = 1,
                  .height = 1,
                  .channels = 3,
                  .depth = color::Depth::u8,
                  .offset = 0,
                  .step = 3});
  expect(bool(target.matches(reversed)), "convert");

  color::PinnedImage first(queue, 1, 1, 3);
  color::PinnedImage pinned(queue, 1, 1, 1, color::Depth::u16);
  pinned = std::move(first);
  const color::HostImage view = pinned.view();
  color::convert_host(queue, color::Code::bgr2rgb,
                      color::ConstHostImage{orange.data(), 1, 1, 3, color::Depth::u8, 0}, view,
                      color::HostOptions{.threads = 1, .tile_bytes = 1024, .always_copy = true});
  const std::span pixel(static_cast<const cl_uchar*>(std::as_const(pinned).view().data), 3);
  expect(view.width * view.height * view.channels == 3 && view.depth != color::Depth::f32 &&
             view.step <= 3 && testing::compare("pixel", pixel, reversed),
         "convert_host");
}

void use_comparisons() {
  const std::array halves = {testing::Half{0x3c00}};
  const testing::Numbers one(halves);
  expect(one.type.kind == 'f' && one.bytes.size() == testing::Scalar::of<short>().size, "half");
  const std::array got = {1.0F};
  const std::array wanted = {1.5};
  const testing::Result wrong = testing::compare("x", got, wanted);
  std::cerr << wrong << "\n";
  expect(!wrong.message.empty() &&
             testing::compare("x", got, wanted,
                              testing::Tolerance{.ulps = 0, .absolute = 0.5, .relative = 0}),
         "tolerance");
}

static_assert(std::is_base_of_v<std::invalid_argument, clvet::ArgumentError> &&
              std::is_base_of_v<std::runtime_error, clvet::OpenclError> &&
              std::is_base_of_v<std::runtime_error, blas::UnsupportedType>);

}  // namespace

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  use_blas(queue);
  use_color(queue);
  use_comparisons();
  expect(clvet::OpenclError(CL_INVALID_VALUE, "clFinish").code() == CL_INVALID_VALUE, "error");
  clvet::release_kernels(context);
  clvet::release_kernels();
}
