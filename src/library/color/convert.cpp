// Conversion of images and frames on the device.
#include "clvet/color_frames.hpp"
#include "color/launch.hpp"

namespace clvet::color {
namespace {

// A call with nothing to convert still gives the event that it was asked for.
void enqueue_nothing(cl_command_queue queue, const Events& events) {
  if (events.done != nullptr) {
    cl::check(clEnqueueMarkerWithWaitList(
                  queue, static_cast<cl_uint>(events.wait_for.size()),
                  events.wait_for.empty() ? nullptr : events.wait_for.data(), events.done),
              "clEnqueueMarkerWithWaitList");
  }
}

}  // namespace

void convert(cl_command_queue queue, Code code, const Image& source, const Image& target,
             const Events& events) {
  const auto kernels = kernels_for(queue);
  const Job job = checked_job(code, source, target);
  if (job.is_empty()) {
    enqueue_nothing(queue, events);
  } else {
    launch(queue, *kernels, job, events);
  }
}

void convert_frame(cl_command_queue queue, const Frame& source, const Frame& target,
                   const FrameOptions& options, const Events& events) {
  const auto kernels = kernels_for(queue);
  const FrameJob job = checked_job(kernels->context, source, target, options);
  if (job.is_empty()) {
    enqueue_nothing(queue, events);
  } else if (job.has_images()) {
    launch_with_images(queue, *kernels, job, events);
  } else {
    launch(queue, *kernels, job, events);
  }
}

}  // namespace clvet::color
