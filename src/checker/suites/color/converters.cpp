#include "suites/color/converters.hpp"

#include <filesystem>

#include "harness/installation.hpp"
#include "platform/shared_library.hpp"
#include "suites/color/opencv_module.hpp"
#include "suites/own/own_library.hpp"

namespace clvet::color_suite {
namespace {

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

  Reproducer transcribe(const Transcript& transcript) const override {
    return call_of_libclvet(transcript);
  }
  Recipe recipe() const override { return own_recipe(); }

  bool takes_any_alignment() const override { return true; }
  bool promises_refusal() const override { return true; }

 private:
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

  void name_vetting(TunableKernel& kernel, const CaseId& id,
                    const std::string& /*users*/) const override {
    kernel.checked_by = {CaseId("color", id.test()).with("depth", id.at("depth")).str()};
  }
};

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
        throw Refusal("cv::cvtColor threw", std::string(trim(module_.last_error())));
    }
  }

  Reproducer transcribe(const Transcript& transcript) const override {
    return call_of_opencv(transcript, on_host_);
  }
  Recipe recipe() const override { return opencv_recipe(info().path); }

 private:
  const OpencvModule& module_;
  bool on_host_;
};

}  // namespace

std::vector<Adapter> adapters() {
  return {
      {"clvet", [](const std::string&) { return std::make_unique<OwnConverter>(); }, true},
      {"opencv",
       [](const std::string& path) { return std::make_unique<OpencvConverter>(path, false); }},
      {"opencv-cpu",
       [](const std::string& path) { return std::make_unique<OpencvConverter>(path, true); }},
  };
}

}  // namespace clvet::color_suite
