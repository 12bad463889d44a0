#include "clvet/color.hpp"
#include "color/launch.hpp"

namespace clvet::color {

void convert(cl_command_queue queue, Code code, const Image& source, const Image& target,
             const Events& events) {
  const auto kernels = kernels_for(queue);
  const Job job = checked_job(code, source, target);
  if (!job.is_empty()) {
    launch(queue, *kernels, job, events);
  } else if (events.done != nullptr) {
    cl::check(clEnqueueMarkerWithWaitList(
                  queue, static_cast<cl_uint>(events.wait_for.size()),
                  events.wait_for.empty() ? nullptr : events.wait_for.data(), events.done),
              "clEnqueueMarkerWithWaitList");
  }
}

}  // namespace clvet::color
