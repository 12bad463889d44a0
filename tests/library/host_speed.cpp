// Times 1080p NV12 to BGR on the first device, from ordinary and from pinned host memory, which
// `clvet bench` does not use. Each result must equal that of the same conversion on buffers.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "cl/handle.hpp"
#include "clvet/color_frames.hpp"

namespace clvet::color {
namespace {

constexpr std::size_t width = 1920;
constexpr std::size_t height = 1080;
constexpr std::size_t calls = 501;

using Bytes = std::vector<unsigned char>;

struct Subject {
  const char* name;
  std::function<void(cl_mem source, cl_mem target)> on_buffers;
  std::function<void(const void* source, void* target)> on_host;
};

double median_milliseconds(const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times(calls);
  for (double& time : times) {
    const auto start = Clock::now();
    call();
    time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[calls / 2];
}

void time_subject(cl_context context, cl_command_queue queue, const Subject& subject) {
  Bytes source(width * height * 3 / 2);
  std::ranges::generate(source, std::minstd_rand(std::random_device()()));
  Bytes target(width * height * 3);
  const auto upload = [&](Bytes& bytes) {
    return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context,
                                  cl_mem_flags{CL_MEM_COPY_HOST_PTR}, bytes.size(), bytes.data());
  };
  const cl::Memory in = upload(source);
  const cl::Memory out = upload(target);
  subject.on_buffers(in.get(), out.get());
  Bytes expected(target.size());
  cl::check(clEnqueueReadBuffer(queue, out.get(), CL_TRUE, 0, expected.size(), expected.data(), 0,
                                nullptr, nullptr),
            "clEnqueueReadBuffer");

  const auto report = [&](const char* memory, const void* from, void* to) {
    std::memset(to, 0, expected.size());
    const double time = median_milliseconds([&] { subject.on_host(from, to); });
    if (std::memcmp(to, expected.data(), expected.size()) != 0) {
      throw std::runtime_error(std::string(subject.name) + " is wrong in " + memory + " memory");
    }
    std::printf("%s, %s memory: %.3f ms\n", subject.name, memory, time);
  };
  report("ordinary", source.data(), target.data());
  PinnedImage pinned_source(queue, source.size(), 1, 1);
  PinnedImage pinned_target(queue, target.size(), 1, 1);
  std::memcpy(pinned_source.view().data, source.data(), source.size());
  report("pinned", pinned_source.view().data, pinned_target.view().data);
}

void run() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl::check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  cl::check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  const auto context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U,
                                               &device, nullptr, nullptr);
  const auto owner = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue,
                                           context.get(), device, cl_command_queue_properties{0});
  cl_command_queue queue = owner.get();
  const FrameLayout nv12(PixelFormat::nv12, width, height);
  const FrameLayout bgr(PixelFormat::bgr, width, height);
  time_subject(context.get(), queue,
               {"yuv2bgr_nv12",
                [&](cl_mem source, cl_mem target) {
                  convert(queue, Code::yuv2bgr_nv12, {source, width, height * 3 / 2, 1},
                          {target, width, height, 3});
                },
                [&](const void* source, void* target) {
                  convert_host(queue, Code::yuv2bgr_nv12, {source, width, height * 3 / 2, 1},
                               {target, width, height, 3});
                }});
  time_subject(context.get(), queue,
               {"frame",
                [&](cl_mem source, cl_mem target) {
                  convert_frame(queue, nv12.in_buffer(source), bgr.in_buffer(target));
                },
                [&](const void* source, void* target) {
                  convert_frame_host(queue, nv12.in_memory(source), bgr.in_memory(target));
                }});
  release_kernels(context.get());
}

}  // namespace
}  // namespace clvet::color

int main() try {
  clvet::color::run();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
