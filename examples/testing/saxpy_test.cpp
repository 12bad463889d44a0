// A GoogleTest of a kernel, with clvet's guarded buffers and your own launch code.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clvet/testing.hpp>
#include <gtest/gtest.h>

#include <cmath>
#include <iostream>

namespace {

using namespace clvet::testing;

constexpr const char* source = R"(
kernel void saxpy(int n, float a, global const float* x, global float* y) {
  const int i = get_global_id(0);
  if (i < n) {
    y[i] += a * x[i];
  }
})";

class Saxpy : public ::testing::TestWithParam<cl_int> {
 protected:
  void SetUp() override {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    const char* text = source;
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    ASSERT_EQ(clBuildProgram(program, 1, &device, "", nullptr, nullptr), CL_SUCCESS);
    kernel = clCreateKernel(program, "saxpy", nullptr);
  }

  void TearDown() override {
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }

  void launch(cl_int n, float a, cl_mem x, cl_mem y) const {
    clSetKernelArg(kernel, 0, sizeof n, &n);
    clSetKernelArg(kernel, 1, sizeof a, &a);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), &x);
    clSetKernelArg(kernel, 3, sizeof(cl_mem), &y);
    const std::size_t local = 64;
    const std::size_t global = (n + local - 1) / local * local;
    ASSERT_EQ(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr),
        CL_SUCCESS);
  }

  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_program program = nullptr;
  cl_kernel kernel = nullptr;
};

TEST_P(Saxpy, IsRightAndKeepsToItsBuffers) {
  const cl_int n = GetParam();
  std::vector<float> values;
  std::vector<double> expected;
  for (int i = 0; i < n; ++i) {
    values.push_back(std::sqrt(static_cast<float>(i)));
    expected.push_back(1 + 2.5 * values.back());
  }
  const Buffer x = Buffer::input(queue, "x", values);
  const Buffer y = Buffer::in_out(queue, "y", std::vector(n, 1.0F));
  launch(n, 2.5F, x.memory(), y.memory());

  EXPECT_EQ(x.intact(), passed);
  EXPECT_EQ(y.matches(expected, {.ulps = 2}), passed);
  std::cout << measure(queue, [&] { launch(n, 2.5F, x.memory(), y.memory()); }) << '\n';
}

INSTANTIATE_TEST_SUITE_P(Sizes, Saxpy, ::testing::Values(13, 4096));

}  // namespace
