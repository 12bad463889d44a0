// Times a process's first call of libclvet and its later calls, and checks their results.
// scripts/first-call-speed.sh and disk_cache_test.cpp run it with and without the kernel cache.
//
//   first_call gemm|axpy|color SIZE [LATER_CALLS]
//
// Each pair of times is wall and CPU seconds. Like many programs, it never calls release_kernels.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <vector>

#include "cl/handle.hpp"
#include "clvet/blas.hpp"
#include "clvet/color.hpp"

namespace clvet {
namespace {

int source_builds = 0;

struct Seconds {
  double wall;
  double cpu;  // of all the process's threads
};

Seconds time_of(const std::function<void()>& work) {
  const auto wall = std::chrono::steady_clock::now();
  const std::clock_t cpu = std::clock();
  work();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count(),
          static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC};
}

void run(const std::string& routine, std::size_t n, int later_calls) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl::check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  cl::check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  const auto context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U,
                                               &device, nullptr, nullptr);
  const auto queue = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue,
                                           context.get(), device, cl_command_queue_properties{0});
  std::vector<float> values(3 * n * n);
  const auto upload = [&](float value) {
    std::ranges::fill(values, value);
    return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context.get(),
                                  cl_mem_flags{CL_MEM_COPY_HOST_PTR}, values.size() * sizeof(float),
                                  values.data());
  };
  const cl::Memory in = upload(2);
  const cl::Memory out = upload(1);

  float expected = 1;
  const std::size_t outputs = n * n;
  const auto call = [&] {
    if (routine == "gemm") {
      blas::gemm<float>(queue.get(), 1, {in.get(), n, n}, {in.get(), n, n}, 0, {out.get(), n, n});
      expected = static_cast<float>(4 * n);
    } else if (routine == "axpy") {
      blas::axpy<float>(queue.get(), 3, {in.get(), outputs}, {out.get(), outputs});
      expected += 6;
    } else if (routine == "color") {
      color::convert(queue.get(), color::Code::gray2bgr, {in.get(), n, n, 1, color::Depth::f32},
                     {out.get(), n, n, 3, color::Depth::f32});
      expected = 2;
    } else {
      throw std::invalid_argument("no routine is named " + routine);
    }
    cl::check(clFinish(queue.get()), "clFinish");
  };

  const Seconds first = time_of(call);
  Seconds fastest = first;
  for (int i = 0; i < later_calls; ++i) {
    const Seconds next = time_of(call);
    fastest = {std::min(fastest.wall, next.wall), std::min(fastest.cpu, next.cpu)};
  }
  std::printf("source_builds %d first %.4f %.4f fastest %.6f %.6f\n", source_builds, first.wall,
              first.cpu, fastest.wall, fastest.cpu);

  cl::check(clEnqueueReadBuffer(queue.get(), out.get(), CL_TRUE, 0, outputs * sizeof(float),
                                values.data(), 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
  values.resize(outputs);
  if (std::ranges::count(values, expected) != std::ssize(values)) {
    throw std::runtime_error("the result is wrong");
  }
}

}  // namespace
}  // namespace clvet

// This is defined ahead of the loader's function, to count the programs that come from source.
// NOLINTNEXTLINE(readability-identifier-naming): the name is OpenCL's
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const std::size_t* lengths, cl_int* errcode_ret) {
  ++clvet::source_builds;
  return reinterpret_cast<decltype(&clCreateProgramWithSource)>(
      dlsym(RTLD_NEXT, "clCreateProgramWithSource"))(context, count, strings, lengths, errcode_ret);
}

int main(int count, char** words) try {
  if (count < 3) {
    throw std::invalid_argument("usage: first_call gemm|axpy|color SIZE [LATER_CALLS]");
  }
  clvet::run(words[1], std::stoul(words[2]), count > 3 ? std::stoi(words[3]) : 0);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
