#include "suites/color/opencv_module.hpp"

#include <dlfcn.h>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <array>
#include <climits>

#include "cl/query.hpp"

namespace clvet::color_suite {
namespace {

struct RanOnCpu {};

// OpenCV drops to its CPU path without a word when a kernel is missing or fails. To do so it must
// map the buffers, which it asks of their allocator. This one refuses: the proof that a kernel ran.
class DeviceOnlyAllocator : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int /*dims*/, const int* /*sizes*/, int /*type*/, void* /*data*/,
                         std::size_t* /*step*/, cv::AccessFlag /*access*/,
                         cv::UMatUsageFlags /*usage*/) const override {
    throw RanOnCpu();
  }
  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*access*/,
                cv::UMatUsageFlags /*usage*/) const override {
    throw RanOnCpu();
  }
  void map(cv::UMatData* data, cv::AccessFlag /*access*/) const override {
    --data->refcount;  // counted for the mapping that will not be made
    throw RanOnCpu();
  }
  // Some conversions are a plain copy on the device.
  void copy(cv::UMatData* from, cv::UMatData* to, int dims, const std::size_t* sizes,
            const std::size_t* from_offsets, const std::size_t* from_steps,
            const std::size_t* to_offsets, const std::size_t* to_steps, bool sync) const override {
    cv::ocl::getOpenCLAllocator()->copy(from, to, dims, sizes, from_offsets, from_steps, to_offsets,
                                        to_steps, sync);
  }
  void deallocate(cv::UMatData* data) const override { delete data; }
};

std::string& error_text() {
  static std::string text;
  return text;
}

template <class Action>
OpencvOutcome guarded(Action action) {
  try {
    action();
    return OpencvOutcome::done;
  } catch (const RanOnCpu&) {
    return OpencvOutcome::ran_on_cpu;
  } catch (const std::exception& error) {
    error_text() = error.what();
    return OpencvOutcome::threw;
  }
}

int type_of(const color::Image& image) {
  constexpr std::array depths = {CV_8U, CV_16U, CV_32F};
  return CV_MAKETYPE(depths.at(static_cast<std::size_t>(image.depth)),
                     static_cast<int>(image.channels));
}

cv::Mat host_view(const color::Image& image, void* host) {
  return {static_cast<int>(image.height), static_cast<int>(image.width), type_of(image),
          static_cast<std::byte*>(host) + image.offset, image.step};
}

// Put together by hand, since OpenCV's own wrapper takes neither an offset nor an allocator.
cv::UMat device_view(const color::Image& image) {
  static const auto* const allocator = new DeviceOnlyAllocator;
  cv::UMat view;
  view.flags = cv::UMat::MAGIC_VAL | type_of(image);
  view.dims = 2;
  view.rows = static_cast<int>(image.height);
  view.cols = static_cast<int>(image.width);
  view.offset = image.offset;
  view.step[0] = image.step;
  view.step[1] = CV_ELEM_SIZE(type_of(image));
  view.updateContinuityFlag();
  view.u = new cv::UMatData(allocator);
  view.u->handle = image.buffer;
  view.u->size = image.offset + image.step * image.height;
  view.addref();
  return view;
}

const char* version() {
  static const std::string text = cv::getVersionString();
  return text.c_str();
}

const char* path() {
  Dl_info found = {};
  dladdr(reinterpret_cast<void*>(&cv::cvtColor), &found);
  return found.dli_fname;
}

OpencvOutcome attach(cl_context context, cl_device_id device) {
  return guarded([&] {
    auto* platform = cl::query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    // OpenCV takes these references over.
    clRetainContext(context);
    clRetainDevice(device);
    cv::ocl::OpenCLExecutionContext::create(
        cl::query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME), platform, context, device)
        .bind();
  });
}

OpencvOutcome convert(int code, const color::Image* source, void* source_host,
                      const color::Image* target, void* target_host) {
  const int channels = static_cast<int>(target->channels);
  if (source_host != nullptr) {
    return guarded([&] {
      cv::cvtColor(host_view(*source, source_host), host_view(*target, target_host), code,
                   channels);
    });
  }
  for (const color::Image* image : {source, target}) {
    // Its kernels count bytes in an int, and multiply rows by steps in 24 bits.
    constexpr std::size_t mad24_limit = 1 << 23;
    if (image->offset + image->step * image->height > INT_MAX || image->step >= mad24_limit ||
        image->height >= mad24_limit) {
      return OpencvOutcome::too_large;
    }
  }
  return guarded([&] {
    cv::UMat result = device_view(*target);
    cv::cvtColor(device_view(*source), result, code, channels);
    cv::ocl::finish();
  });
}

const char* last_error() {
  return error_text().c_str();
}

}  // namespace
}  // namespace clvet::color_suite

const clvet::color_suite::OpencvModule* clvet_opencv_module_1() {
  using namespace clvet::color_suite;
  static constexpr OpencvModule functions = {version, path, attach, convert, last_error};
  return &functions;
}
