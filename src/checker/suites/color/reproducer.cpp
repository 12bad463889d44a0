#include "suites/color/reproducer.hpp"

#include <filesystem>

#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

constexpr const char* opencv_definitions = R"(
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

// convertFromBuffer takes no offset and ignores its step, so the image is cut out of one long row.
static inline cv::UMat view(cl_mem buffer, int rows, int cols, int type, int offset, int step) {
  const int pixel = CV_ELEM_SIZE(type);
  const int end = offset + rows * step;
  cv::UMat row;
  cv::ocl::convertFromBuffer(buffer, end, 1, end / pixel, type, row);
  return row.colRange(offset / pixel, row.cols).reshape(0, rows).colRange(0, cols);
}
)";

constexpr const char* opencv_attachment = R"(cl_platform_id platform = NULL;
CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
char platform_name[1024] = "";
CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
cv::ocl::OpenCLExecutionContext::create(platform_name, platform, context, device).bind();
)";

// `exception` is the type with which the library refuses a call.
std::string attempt(const Transcript& transcript, const std::string& call, const char* exception) {
  if (!transcript.may_be_refused) {
    return call + "\n";
  }
  return fmt::format(
      "int refused = 0;\ntry {{\n  {}\n}} catch (const {}&) {{\n  refused = "
      "1;\n}}\n(void)refused;\n",
      call, exception);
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
      fmt::format("{}, {}, CV_{}C({})", image.height, image.width,
                  depths.at(static_cast<std::size_t>(image.depth)), image.channels);
  return on_host
             ? fmt::format("cv::Mat({}, {} + {}, {})", shape, name, image.offset, image.step)
             : fmt::format("view({}_buffer, {}, {}, {})", name, shape, image.offset, image.step);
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
    call.statements =
        attempt(transcript,
                fmt::format("convert_host({}, HostOptions{{{}, {}, {}}});", arguments,
                            options->threads, options->tile_bytes, options->always_copy),
                "clvet::ArgumentError");
    return call;
  }
  call.statements =
      attempt(transcript, fmt::format("convert({});", arguments), "clvet::ArgumentError");
  return call;
}

Reproducer call_of_opencv(const Transcript& transcript, bool on_host) {
  std::string statements =
      fmt::format("auto from = {};\nauto to = {};\n",
                  opencv_image(transcript.source_name, transcript.source, on_host),
                  opencv_image(transcript.target_name, transcript.target, on_host)) +
      attempt(transcript,
              fmt::format("cv::cvtColor(from, to, {} /* {} */, {});", transcript.code,
                          transcript.code_name, transcript.target.channels),
              "cv::Exception");
  if (!on_host) {
    statements = opencv_attachment + statements + "cv::ocl::finish();\n";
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
