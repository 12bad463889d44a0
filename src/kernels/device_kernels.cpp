#include "kernels/device_kernels.hpp"

#include <algorithm>
#include <bit>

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

template <class Value>
Value info(cl_device_id device, cl_device_info key) {
  return cl::query<Value>(clGetDeviceInfo, device, key);
}

}  // namespace

DeviceKernels::DeviceKernels(cl_context owner, cl_device_id id)
    : context(owner),
      device(id),
      is_cpu(cl::is_cpu(id)),
      runs_on_cpu((info<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0),
      has_vector_units(is_cpu && info<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR) > 1),
      shares_host_memory(info<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE),
      has_doubles(info<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
      can_round_quotients((info<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                           CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0),
      compute_units(info<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
      vector_bytes(
          sizeof(cl_float) *
          std::clamp<std::size_t>(
              std::bit_floor(info<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)), 4, 16)),
      largest_group(info<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
      local_bytes(info<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)),
      largest_buffer(info<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      cache_bytes(info<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)),
      conveyors(owner, id),
      cache(owner, id),
      scratch(owner,
              std::min<cl_ulong>(info<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE) / 16, 1 << 30)),
      tuning(cl::query_text(clGetDeviceInfo, id, CL_DEVICE_NAME),
             cl::query_text(clGetDeviceInfo, id, CL_DRIVER_VERSION), warnings) {}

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

void release_kernels() {
  const std::scoped_lock lock(registry().mutex);
  registry().entries.clear();
}

}  // namespace clvet
