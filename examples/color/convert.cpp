// libclvet's colour conversions: on a buffer, on ordinary memory, and on pinned memory.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clvet/color.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace color = clvet::color;

namespace {

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) {
    throw clvet::OpenclError(status, call);
  }
}

// In place, on a buffer of the caller's. The call only enqueues.
void convert_a_buffer(cl_context context, cl_command_queue queue) {
  std::array<std::uint8_t, 3> pixel = {255, 128, 0};
  cl_int status = CL_SUCCESS;
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, pixel.size(), pixel.data(), &status);
  check(status, "clCreateBuffer");

  const color::Image image = {.buffer = buffer, .width = 1, .height = 1, .channels = 3};
  color::convert(queue, color::Code::rgb2hsv, image, image);

  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, pixel.size(), pixel.data(), 0, nullptr,
                            nullptr),
        "clEnqueueReadBuffer");
  clReleaseMemObject(buffer);
  std::printf("orange in HSV: %d %d %d\n", pixel[0], pixel[1], pixel[2]);
}

void convert_host_memory(cl_command_queue queue) {
  constexpr std::size_t width = 1920;
  constexpr std::size_t height = 1080;
  // A red NV12 frame: the luma, then half as many rows of alternating U and V.
  std::vector<std::uint8_t> nv12(width * height, 81);
  for (std::size_t block = 0; block < width * height / 4; ++block) {
    nv12.insert(nv12.end(), {90, 240});
  }
  color::PinnedImage rgb(queue, width, height, 3);
  color::convert_host(queue, color::Code::yuv2rgb_nv12, {nv12.data(), width, height * 3 / 2, 1},
                      rgb.view());
  const auto* first = static_cast<const std::uint8_t*>(rgb.view().data);
  std::printf("a video frame in RGB: %d %d %d\n", first[0], first[1], first[2]);

  // Between two pinned images the host copies nothing.
  color::PinnedImage gray(queue, width, height, 1);
  color::convert_host(queue, color::Code::rgb2gray, rgb.view(), gray.view());
  std::printf("and through pinned memory, in gray: %d\n",
              *static_cast<const std::uint8_t*>(gray.view().data));
}

}  // namespace

int main() try {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_int status = CL_SUCCESS;
  check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");

  convert_a_buffer(context, queue);
  convert_host_memory(queue);

  clvet::release_kernels(context);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
