// cvtColor by libclvet, on OpenCV's own arrays. It is optional and header-only: a program that
// includes it links OpenCV's core module itself. See docs/color.md.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "clvet/color.hpp"

namespace clvet::color {
namespace opencv_detail {

template <class Array>
Depth depth_of(const Array& array, const char* name) {
  if (array.dims > 2) {
    throw ArgumentError(name, "it has more than two dimensions");
  }
  switch (array.depth()) {
    case CV_8U:
      return Depth::u8;
    case CV_16U:
      return Depth::u16;
    case CV_32F:
      return Depth::f32;
    default:
      throw ArgumentError(std::string(name) + ".depth", "it must be CV_8U, CV_16U or CV_32F");
  }
}

// As cvtColor does, this keeps a target that has the right size and type, and else replaces it.
template <class Array>
void create_target(Code code, const Array& source, Array& target, int channels) {
  depth_of(source, "source");
  const Size size = target_size(
      code, {static_cast<std::size_t>(source.cols), static_cast<std::size_t>(source.rows)});
  if (channels < 0 || channels > 4) {
    throw ArgumentError("channels", "it must be from 0 to 4");
  }
  if (channels == 0) {
    channels = static_cast<int>(describe(code).target_channels.front());
  }
  target.create(static_cast<int>(size.height), static_cast<int>(size.width),
                CV_MAKETYPE(source.depth(), channels));
}

}  // namespace opencv_detail

// The array's own pixels. It may be a region of a larger one.
inline HostImage view_of(const cv::Mat& array, const char* name = "array") {
  const Depth depth = opencv_detail::depth_of(array, name);
  return {array.data,
          static_cast<std::size_t>(array.cols),
          static_cast<std::size_t>(array.rows),
          static_cast<std::size_t>(array.channels()),
          depth,
          array.step[0]};
}

// The same in the array's buffer, which is in OpenCV's current context.
inline Image view_of(const cv::UMat& array, cv::AccessFlag access, const char* name = "array") {
  const Depth depth = opencv_detail::depth_of(array, name);
  return {static_cast<cl_mem>(array.handle(access)),
          static_cast<std::size_t>(array.cols),
          static_cast<std::size_t>(array.rows),
          static_cast<std::size_t>(array.channels()),
          depth,
          array.offset,
          array.step[0]};
}

// Returns when the target is complete. `channels` is the target's; 0 takes what the code's name
// says. The target may be the source. After an ArgumentError it is as it was.
inline void convert(cl_command_queue queue, Code code, const cv::Mat& source, cv::Mat& target,
                    int channels = 0, const HostOptions& options = {}) {
  cv::Mat result = target;
  opencv_detail::create_target(code, source, result, channels);
  convert_host(queue, code, view_of(source, "source"), view_of(result, "target"), options);
  target = result;
}

// Enqueues the conversion on OpenCV's own queue, and so in order with OpenCV's other calls.
inline void convert(Code code, const cv::UMat& source, cv::UMat& target, int channels = 0) {
  if (!cv::ocl::useOpenCL()) {
    throw ArgumentError("source", "OpenCV is not using OpenCL, so a cv::UMat has no buffer");
  }
  cv::UMat result = target;
  opencv_detail::create_target(code, source, result, channels);
  auto* queue = static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
  convert(queue, code, view_of(source, cv::ACCESS_READ, "source"),
          view_of(result, cv::ACCESS_RW, "target"));
  // A cv::UMat that borrows a cv::Mat's memory must not outlive it, and nor must the kernel.
  if (!result.empty() && (source.u->tempUMat() || result.u->tempUMat())) {
    cv::ocl::finish();
  }
  target = result;
}

}  // namespace clvet::color
