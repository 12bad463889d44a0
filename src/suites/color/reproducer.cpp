#include "suites/color/reproducer.hpp"

#include <filesystem>

namespace clvet::color_suite {
namespace {

constexpr const char* opencv_definitions = R"(
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "text/format.hpp"

// An image within a row of bytes. OpenCV has no call that makes one at any offset and step.
static inline cv::UMat view(cv::UMat bytes, int rows, int cols, int type, size_t offset,
                            size_t step) {
  bytes.flags = cv::UMat::MAGIC_VAL | type;
  bytes.rows = rows;
  bytes.cols = cols;
  bytes.offset = offset;
  bytes.step[0] = step;
  bytes.step[1] = CV_ELEM_SIZE(type);
  bytes.updateContinuityFlag();
  return bytes;
}
)";

constexpr const char* opencv_attachment = R"(cl_platform_id platform = NULL;
CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
char platform_name[1024] = "";
CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
cv::ocl::OpenCLExecutionContext::create(platform_name, platform, context, device).bind();
)";

// `text` once for each array, whose name takes the place of {0}.
std::string for_each_array(const Transcript& transcript, std::string_view text) {
  Words names = {transcript.source_name};
  add_unique(names, transcript.target_name);
  std::string all;
  for (const std::string& name : names) {
    all += fmt::format(fmt::runtime(text), name);
  }
  return all;
}

std::string libclvet_image(const std::string& name, const color::Image& image, bool on_host) {
  constexpr std::array depths = {"u8", "u16", "f32"};
  const std::string shape =
      fmt::format("{}, {}, {}, Depth::{}", image.width, image.height, image.channels,
                  depths.at(static_cast<std::size_t>(image.depth)));
  return on_host
             ? fmt::format("HostImage{{{} + {}, {}, {}}}", name, image.offset, shape, image.step)
             : fmt::format("Image{{{}_buffer, {}, {}, {}}}", name, shape, image.offset, image.step);
}

std::string opencv_image(const std::string& name, const color::Image& image, bool on_host) {
  constexpr std::array depths = {"8U", "16U", "32F"};
  const std::string shape =
      fmt::format("{}, {}, CV_{}C{}", image.height, image.width,
                  depths.at(static_cast<std::size_t>(image.depth)), image.channels);
  return on_host ? fmt::format("cv::Mat({}, {} + {}, {})", shape, name, image.offset, image.step)
                 : fmt::format("view({}_bytes, {}, {}, {})", name, shape, image.offset, image.step);
}

}  // namespace

Reproducer call_of_libclvet(const Transcript& transcript) {
  const auto& options = transcript.host_call;
  const std::string arguments =
      fmt::format("queue, Code::{},\n    {},\n    {}", transcript.code_name,
                  libclvet_image(transcript.source_name, transcript.source, options.has_value()),
                  libclvet_image(transcript.target_name, transcript.target, options.has_value()));
  Reproducer call = {.definitions =
                         "\n#include <clvet/color.hpp>\n\nusing namespace clvet::color;\n"};
  if (options) {
    call.statements = fmt::format("convert_host({}, HostOptions{{{}, {}, {}}});\n", arguments,
                                  options->threads, options->tile_bytes, options->always_copy);
    return call;
  }
  call.statements = for_each_array(transcript, c_upload) +
                    fmt::format("convert({});\n", arguments) +
                    for_each_array(transcript, c_download);
  return call;
}

Reproducer call_of_opencv(const Transcript& transcript, bool on_host) {
  std::string statements =
      fmt::format("auto from = {};\nauto to = {};\ncv::cvtColor(from, to, {} /* {} */, {});\n",
                  opencv_image(transcript.source_name, transcript.source, on_host),
                  opencv_image(transcript.target_name, transcript.target, on_host), transcript.code,
                  transcript.code_name, transcript.target.channels);
  if (!on_host) {
    statements = opencv_attachment +
                 for_each_array(transcript,
                                "cv::Mat {0}_on_host(1, sizeof {0}, CV_8U, {0});\n"
                                "cv::UMat {0}_bytes;\n{0}_on_host.copyTo({0}_bytes);\n") +
                 statements + for_each_array(transcript, "{0}_bytes.copyTo({0}_on_host);\n");
  }
  return {.definitions = opencv_definitions, .statements = statements};
}

Recipe opencv_recipe(const std::string& library) {
  const std::string folder = shell_quote(std::filesystem::path(library).parent_path().string());
  return {"c++", ".cpp",
          fmt::format("-isystem {0} -L{1} -Wl,-rpath,{1} -lopencv_imgproc -lopencv_core -lOpenCL",
                      shell_quote(CLVET_OPENCV_INCLUDE_DIR), folder)};
}

}  // namespace clvet::color_suite
