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

// OpenCV silently falls back to its CPU path when a kernel is missing or fails. To do so it must
// ask the allocator to map the buffers. This one refuses, so a call that succeeds has run a kernel.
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
  void map(cv::UMatData* /*data*/, cv::AccessFlag /*access*/) const override { throw RanOnCpu(); }
  void download(cv::UMatData* /*data*/, void* /*to*/, int /*dims*/, const std::size_t* /*sizes*/,
                const std::size_t* /*from_offsets*/, const std::size_t* /*from_steps*/,
                const std::size_t* /*to_steps*/) const override {
    throw RanOnCpu();
  }
  // Some conversions are a plain copy on the device.
  void copy(cv::UMatData* from, cv::UMatData* to, int dims, const std::size_t* sizes,
            const std::size_t* from_offsets, const std::size_t* from_steps,
            const std::size_t* to_offsets, const std::size_t* to_steps, bool sync) const override {
    cv::ocl::getOpenCLAllocator()->copy(from, to, dims, sizes, from_offsets, from_steps, to_offsets,
                                        to_steps, sync);
  }
  void deallocate(cv::UMatData* data) const override {
    data->refcount = 0;  // OpenCV may have counted a mapping that was refused
    data->currAllocator = cv::ocl::getOpenCLAllocator();
    data->currAllocator->deallocate(data);
  }
};

std::string& error_text() {
  static std::string text;
  return text;
}

template <class Action>
OpencvOutcome guarded(Action action) {
  try {
    return action();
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

// convertFromBuffer takes no offset and ignores its step, so the image is cut out of one long row.
// The offset and the step are whole pixels, and the buffer holds the gap after the last row.
cv::UMat device_view(const color::Image& image) {
  static const auto* const allocator = new DeviceOnlyAllocator;
  const std::size_t pixel = CV_ELEM_SIZE(type_of(image));
  const std::size_t end = image.offset + image.step * image.height;
  cv::UMat row;
  cv::ocl::convertFromBuffer(image.buffer, end, 1, static_cast<int>(end / pixel), type_of(image),
                             row);
  row.u->currAllocator = allocator;
  return row.colRange(static_cast<int>(image.offset / pixel), row.cols)
      .reshape(0, static_cast<int>(image.height))
      .colRange(0, static_cast<int>(image.width));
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
    return OpencvOutcome::done;
  });
}

// cvtColor gives its output a new buffer if the size or the type is not what it expects.
OpencvOutcome convert(int code, const color::Image* source, void* source_host,
                      const color::Image* target, void* target_host) {
  if (source_host != nullptr) {
    return guarded([&] {
      cv::Mat to = host_view(*target, target_host);
      const auto* const given = to.data;
      cv::cvtColor(host_view(*source, source_host), to, code, to.channels());
      return to.data == given ? OpencvOutcome::done : OpencvOutcome::replaced_target;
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
  cv::UMat from;
  cv::UMat to;
  const OpencvOutcome wrapped = guarded([&] {
    from = device_view(*source);
    to = device_view(*target);
    return OpencvOutcome::done;
  });
  if (wrapped != OpencvOutcome::done) {
    return OpencvOutcome::cannot_wrap;
  }
  return guarded([&] {
    cv::UMat result = to;
    cv::cvtColor(from, result, code, to.channels());
    cv::ocl::finish();
    return result.u == to.u ? OpencvOutcome::done : OpencvOutcome::replaced_target;
  });
}

}  // namespace
}  // namespace clvet::color_suite

const clvet::color_suite::OpencvModule* clvet_opencv_module_1() {
  using namespace clvet::color_suite;
  constexpr auto last_error = [] { return error_text().c_str(); };
  static constexpr OpencvModule functions = {version, path, attach, convert, last_error};
  return &functions;
}
