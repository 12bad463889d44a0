// Converts a raw video file between a YUV format and RGB, frame by frame:
//
//   ffmpeg -i film.mp4 -f rawvideo -pix_fmt nv12 film.nv12
//   raw_video 1920x1080 nv12 film.nv12 rgb film.rgb bt709 limited
//   ffplay -f rawvideo -pixel_format rgb24 -video_size 1920x1080 film.rgb
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clvet/color_frames.hpp>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace color = clvet::color;

namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) {
    throw clvet::OpenclError(status, call);
  }
}

// A queue on the first device.
cl_command_queue open_queue() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_int status = CL_SUCCESS;
  check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
  return queue;
}

color::FrameLayout layout_of(const std::string& size, const std::string& name) {
  std::size_t width = 0;
  std::size_t height = 0;
  const char* end = size.data() + size.size();
  const char* cross = std::from_chars(size.data(), end, width).ptr;
  if (*cross != 'x' || std::from_chars(cross + 1, end, height).ptr != end || width == 0 ||
      height == 0) {
    throw std::runtime_error("'" + size + "' is no size, such as 1920x1080");
  }
  const auto format = color::find_format(name);
  if (!format) {
    throw std::runtime_error("'" + name + "' is no pixel format, such as nv12, yuv420p or rgb");
  }
  return {*format, width, height};
}

color::FrameOptions options_of(const std::string& matrix, const std::string& range) {
  if (matrix != "bt601" && matrix != "bt709" && matrix != "bt2020") {
    throw std::runtime_error("'" + matrix + "' is none of bt601, bt709 and bt2020");
  }
  if (range != "limited" && range != "full") {
    throw std::runtime_error("'" + range + "' is neither limited nor full");
  }
  using color::Matrix;
  return {.matrix = matrix == "bt709" ? Matrix::bt709
                                      : (matrix == "bt601" ? Matrix::bt601 : Matrix::bt2020),
          .range = range == "full" ? color::Range::full : color::Range::limited};
}

void require_file(bool works, const std::string& path) {
  if (!works) {
    throw std::runtime_error(path + ": " + std::strerror(errno));
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 8) {
    std::fputs("usage: raw_video WIDTHxHEIGHT FORMAT INPUT FORMAT NEW_OUTPUT MATRIX RANGE\n",
               stderr);
    return 2;
  }
  const std::vector<std::string> arguments(words + 1, words + count);
  const color::FrameLayout from = layout_of(arguments[0], arguments[1]);
  const color::FrameLayout to = layout_of(arguments[0], arguments[3]);
  const color::FrameOptions options = options_of(arguments[5], arguments[6]);
  cl_command_queue queue = open_queue();
  // Empty frames check the formats, before any file is made.
  color::convert_frame(queue, {from.format}, {to.format}, options);
  // A GPU reads and writes pinned memory directly, so the host copies nothing.
  color::PinnedImage source(queue, from.bytes, 1, 1);
  color::PinnedImage target(queue, to.bytes, 1, 1);

  const File input(std::fopen(arguments[2].c_str(), "rb"), std::fclose);
  require_file(input != nullptr, arguments[2]);
  // With "x", an existing file is never overwritten.
  const File output(std::fopen(arguments[4].c_str(), "wbx"), std::fclose);
  require_file(output != nullptr, arguments[4]);
  std::size_t frames = 0;
  std::size_t bytes = 0;
  while ((bytes = std::fread(source.view().data, 1, from.bytes, input.get())) == from.bytes) {
    color::convert_frame_host(queue, from.in_memory(source.view().data),
                              to.in_memory(target.view().data), options);
    require_file(std::fwrite(target.view().data, to.bytes, 1, output.get()) == 1, arguments[4]);
    ++frames;
  }
  require_file(std::ferror(input.get()) == 0, arguments[2]);
  require_file(std::fflush(output.get()) == 0, arguments[4]);
  std::printf("frames converted: %zu\n", frames);
  if (bytes != 0) {
    throw std::runtime_error(arguments[2] + " ends with " + std::to_string(bytes) +
                             " bytes of a frame of " + std::to_string(from.bytes) +
                             ": are its size and format right?");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
