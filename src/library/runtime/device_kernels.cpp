#include "runtime/device_kernels.hpp"

#include <CL/cl_ext.h>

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

template <class Raw>
Raw retained(cl_int (*retain)(Raw), Raw object) {
  cl::check(retain(object), "retaining the queue's context and device");
  return object;
}

// All of libclvet's work-groups are one-dimensional, so only the first dimension's limit matters.
GroupLimits group_limits(cl_device_id device) {
  return {
      std::min(info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
               cl::query_list<std::size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES)
                   .at(0)),
      static_cast<std::size_t>(info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE))};
}

}  // namespace

DeviceKernels::DeviceKernels(cl_context owner, cl_device_id id)
    : retained_context(retained(clRetainContext, owner)),
      retained_device(retained(clRetainDevice, id)),
      context(owner),
      device(id),
      is_cpu(cl::is_cpu(id)),
      runs_on_cpu((info<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0),
      has_vector_units(is_cpu && info<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR) > 1),
      is_nvidia(cl::has_extension(id, "cl_nv_device_attribute_query")),
      nvidia_major(is_nvidia ? info<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) : 0),
      shares_host_memory(info<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE),
      has_doubles(info<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
      has_64_bit_integers(cl::has_64_bit_integers(id)),
      can_round_quotients((info<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                           CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0),
      compute_units(info<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
      vector_bytes(
          sizeof(cl_float) *
          std::clamp<std::size_t>(
              std::bit_floor(info<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)), 4, 16)),
      limits(group_limits(id)),
      largest_buffer(info<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      cache_bytes(info<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)),
      staging_queues(owner, id),
      programs(owner, id, warnings),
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
  auto& entries = registry().entries;
  const auto found = entries.find({context, device});
  return found != entries.end()
             ? found->second
             : entries[{context, device}] = std::make_shared<DeviceKernels>(context, device);
}

// Destroying an entry may store its binaries, which is slow, so that is done outside the lock.
void release_kernels(cl_context context) {
  std::vector<std::shared_ptr<DeviceKernels>> released;
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [key, kernels] : registry().entries) {
    if (key.first == context) {
      released.push_back(kernels);
    }
  }
  std::erase_if(registry().entries,
                [&](const auto& entry) { return entry.first.first == context; });
}

void release_kernels() {
  decltype(Registry::entries) released;
  const std::scoped_lock lock(registry().mutex);
  released.swap(registry().entries);
}

}  // namespace clvet
