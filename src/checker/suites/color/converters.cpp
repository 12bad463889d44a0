#include "suites/color/converters.hpp"

#include <filesystem>

#include "harness/installation.hpp"
#include "platform/shared_library.hpp"
#include "suites/color/opencv_module.hpp"
#include "suites/color/own_frames.hpp"
#include "suites/own/own_library.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

// `exception` is the type with which the library refuses a call.
std::string attempt(const ConversionCall& call, const std::string& statement,
                    const char* exception) {
  if (!call.may_be_refused) {
    return statement + "\n";
  }
  return fmt::format(
      "int refused = 0;\ntry {{\n  {}\n}} catch (const {}&) {{\n"
      "  refused = 1;\n}}\n(void)refused;\n",
      statement, exception);
}

std::string libclvet_image(const View& view, bool on_host) {
  const color::Image& image = view.image;
  constexpr std::array depths = {"u8", "u16", "f32"};
  const std::string shape =
      fmt::format("{}, {}, {}, Depth::{}", image.width, image.height, image.channels,
                  depths.at(static_cast<std::size_t>(image.depth)));
  return on_host ? fmt::format("HostImage{{{} + {}, {}, {}}}", view.name, image.offset, shape,
                               image.step)
                 : fmt::format("Image{{{}_buffer, {}, {}, {}}}", view.name, shape, image.offset,
                               image.step);
}

class OwnConverter : public Converter, public OwnLibrary {
 public:
  LibraryInfo info() const override { return own_info(); }
  void set_up(Device& device) override { attach(device); }

  void convert(color::Code code, const View& source, const View& target) override {
    complete([&] { color::convert(device().queue(), code, source.image, target.image); });
  }

  bool has_host_call() const override { return true; }
  void convert_host(color::Code code, const View& source, const View& target,
                    const color::HostOptions& options) override {
    complete([&] {
      color::convert_host(device().queue(), code, on_host(source), on_host(target), options);
    });
  }

  Reproducer cpp_call(const ConversionCall& call) const override {
    const auto& options = call.host_options;
    const std::string code = "Code::" + call.conversion.name;
    const std::string arguments =
        fmt::format("queue, {},\n    {},\n    {}",
                    call.wants_opencv_bits ? "with_opencv_bits(" + code + ")" : code,
                    libclvet_image(call.source, options.has_value()),
                    libclvet_image(call.target, options.has_value()));
    const std::string statement =
        options ? fmt::format("convert_host({}, HostOptions{{{}, {}, {}}});", arguments,
                              options->threads, options->tile_bytes, options->always_copy)
                : fmt::format("convert({});", arguments);
    return {.definitions = "\n#include <clvet/color.hpp>\n\nusing namespace clvet::color;\n",
            .statements = attempt(call, statement, "clvet::ArgumentError")};
  }

  void convert_frame(const FrameCall& call) override {
    complete([&] { convert_with_libclvet(device(), call); });
  }
  Reproducer cpp_frame_call(const FrameCall& call) const override { return libclvet_call(call); }

  Recipe recipe() const override { return own_recipe(); }

  bool takes_any_alignment() const override { return true; }
  bool promises_refusal() const override { return true; }

 private:
  color::Code code_of(const ConversionCall& call) const override {
    const color::Code code = Converter::code_of(call);
    return call.wants_opencv_bits ? color::with_opencv_bits(code) : code;
  }

  template <class Call>
  void complete(Call call) {
    try {
      call();
    } catch (const ArgumentError& error) {
      throw Refusal("libclvet threw", error.what());
    }
    device().finish();
  }

  static color::HostImage on_host(const View& view) {
    const color::Image& image = view.image;
    return {view.host + image.offset, image.width, image.height,
            image.channels,           image.depth, image.step};
  }

  void set_tuning_checks(TunableKernel& kernel, const CaseId& id,
                         const std::string& /*users*/) const override {
    const CaseId stem = CaseId("color", id.test()).with("depth", id.at("depth"));
    const auto format = id.find("format");
    kernel.checked_by = {(format ? stem.with("format", *format) : stem).str()};
  }
};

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

std::string opencv_image(const View& view, bool on_host) {
  const color::Image& image = view.image;
  constexpr std::array depths = {"8U", "16U", "32F"};
  const std::string shape =
      fmt::format("{}, {}, CV_{}C({})", image.height, image.width,
                  depths.at(static_cast<std::size_t>(image.depth)), image.channels);
  return on_host
             ? fmt::format("cv::Mat({}, {} + {}, {})", shape, view.name, image.offset, image.step)
             : fmt::format("view({}_buffer, {}, {}, {})", view.name, shape, image.offset,
                           image.step);
}

std::string usual_module() {
  std::string path = module_path("libclvet_opencv.so");
  if (!std::filesystem::exists(path)) {
    throw Skip("this clvet was built without OpenCV (Debian's libopencv-imgproc-dev)");
  }
  return path;
}

class OpencvConverter : public Converter {
 public:
  OpencvConverter(const std::string& path, bool on_host)
      : module_(*SharedLibrary(path.empty() ? usual_module() : path, {})
                     .get<decltype(clvet_opencv_module_1)>("clvet_opencv_module_1")()),
        on_host_(on_host) {}

  LibraryInfo info() const override {
    return {std::filesystem::weakly_canonical(module_.path()), module_.version(), on_host_};
  }

  void set_up(Device& device) override {
    if (!on_host_ && module_.attach(device.context(), device.id()) != OpencvOutcome::done) {
      throw Skip("OpenCV cannot use the device: " + std::string(trim(module_.last_error())));
    }
  }

  void convert(color::Code code, const View& source, const View& target) override {
    switch (module_.convert(static_cast<int>(code), &source.image, on_host_ ? source.host : nullptr,
                            &target.image, on_host_ ? target.host : nullptr)) {
      case OpencvOutcome::done:
        return;
      case OpencvOutcome::ran_on_cpu:
        throw Skip("OpenCV ran no kernel and fell back to its CPU path");
      case OpencvOutcome::too_large:
        throw Skip("the image is beyond the index range of OpenCV's kernels");
      case OpencvOutcome::replaced_target:
        throw TargetReplaced("OpenCV replaced the target with a buffer of its own");
      case OpencvOutcome::cannot_wrap:
        throw Skip("OpenCV cannot wrap the buffer: " + std::string(trim(module_.last_error())));
      case OpencvOutcome::threw:
        if (code >= color::Code::rgb2yuv_uyvy &&
            std::string_view(module_.last_error()).find("Unknown/unsupported") !=
                std::string::npos) {
          throw Skip("this version of OpenCV lacks the code");
        }
        throw Refusal("cv::cvtColor threw", std::string(trim(module_.last_error())));
    }
  }

  Reproducer cpp_call(const ConversionCall& call) const override {
    const std::string statement =
        fmt::format("cv::cvtColor(from, to, {} /* {} */, {});", call.conversion.code,
                    call.conversion.name, call.target.image.channels);
    std::string statements =
        fmt::format("auto from = {};\nauto to = {};\n{}", opencv_image(call.source, on_host_),
                    opencv_image(call.target, on_host_), attempt(call, statement, "cv::Exception"));
    if (!on_host_) {
      statements = opencv_attachment + statements + "cv::ocl::finish();\n";
    }
    return {.definitions = opencv_definitions, .statements = statements};
  }

  Recipe recipe() const override {
    const std::string folder =
        shell_quote(std::filesystem::path(info().path).parent_path().string());
    return {"c++", ".cpp",
            fmt::format("-isystem {0} -L{1} -Wl,-rpath,{1} -lopencv_imgproc -lopencv_core -lOpenCL",
                        shell_quote(CLVET_OPENCV_INCLUDE_DIR), folder)};
  }

 private:
  const OpencvModule& module_;
  bool on_host_;
};

}  // namespace

void Converter::run(const ConversionCall& call) {
  const color::Code code = code_of(call);
  if (call.host_options) {
    return convert_host(code, call.source, call.target, *call.host_options);
  }
  convert(code, call.source, call.target);
}

std::vector<Adapter> adapters() {
  return {
      {"clvet", [](const std::string&) { return std::make_unique<OwnConverter>(); }, true},
      {"opencv",
       [](const std::string& path) { return std::make_unique<OpencvConverter>(path, false); }},
      {"opencv-cpu",
       [](const std::string& path) { return std::make_unique<OpencvConverter>(path, true); }},
      {"swscale", load_swscale},
  };
}

}  // namespace clvet::color_suite
