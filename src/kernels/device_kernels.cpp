#include "kernels/device_kernels.hpp"

#include "cl/query.hpp"

namespace clvet {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::pair<cl_context, cl_device_id>, std::shared_ptr<DeviceKernels>> entries;
};

// The interface takes only a queue, so this has to be global. It is never destroyed: by the time
// static destructors run, the driver may have shut down.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace

DeviceKernels::DeviceKernels(cl_context context, cl_device_id id)
    : device(id), is_cpu(cl::is_cpu(id)), cache(context, id) {}

std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue) {
  if (queue == nullptr) {
    throw ArgumentError("queue", "it is null");
  }
  auto* context = cl::query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  auto* device = cl::query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  const std::scoped_lock lock(registry().mutex);
  auto& entry = registry().entries[{context, device}];
  if (!entry) {
    entry = std::make_shared<DeviceKernels>(context, device);
  }
  return entry;
}

void release_kernels(cl_context context) {
  const std::scoped_lock lock(registry().mutex);
  std::erase_if(registry().entries,
                [&](const auto& entry) { return entry.first.first == context; });
}

}  // namespace clvet
