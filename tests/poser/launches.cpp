// A kernel's limits, and the launches that the device refuses.
#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "poser/layer.hpp"

namespace posed {
namespace {

using Extents = std::array<std::size_t, 3>;

struct Launch {
  cl_kernel kernel;
  cl_device_id device;
  Extents global = {1, 1, 1};
  Extents group = {1, 1, 1};

  std::size_t items() const { return group[0] * group[1] * group[2]; }

  template <class Value>
  Value info(cl_kernel_work_group_info key) const {
    return ask<Value>(driver().clGetKernelWorkGroupInfo, kernel, device, key);
  }
};

struct LaunchRecords {
  std::mutex mutex;
  // A new kernel at an old address overwrites the sizes, since it must set all its arguments.
  std::map<std::pair<cl_kernel, cl_uint>, std::size_t> argument_bytes;
  std::set<std::string> logged;
};

// Never destroyed, since a program may launch kernels from its own static destructors.
LaunchRecords& launch_records() {
  static auto* const instance = new LaunchRecords;
  return *instance;
}

std::size_t largest_group(const Launch& launch) {
  return at_most(at_most(launch.info<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE), profile().group),
                 profile().kernel_group);
}

cl_int get_work_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key,
                           std::size_t room, void* value, std::size_t* size) {
  const cl_int status = driver().clGetKernelWorkGroupInfo(kernel, device, key, room, value, size);
  const Reply reply = {room, value, size};
  if (status == CL_SUCCESS && key == CL_KERNEL_WORK_GROUP_SIZE) {
    return reply.number<std::size_t>(largest_group({kernel, device}));
  }
  if (status == CL_SUCCESS && key == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE &&
      profile().multiple) {
    return reply.number<std::size_t>(*profile().multiple);
  }
  return status;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  const cl_int status = driver().clSetKernelArg(kernel, index, size, value);
  if (status == CL_SUCCESS) {
    const std::scoped_lock lock(launch_records().mutex);
    // With no value, the size is that of local memory, and the argument is a pointer to it.
    launch_records().argument_bytes[{kernel, index}] = value != nullptr ? size : sizeof(cl_mem);
  }
  return status;
}

std::size_t argument_bytes(cl_kernel kernel) {
  const auto count = ask<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  const std::scoped_lock lock(launch_records().mutex);
  std::size_t total = 0;
  for (cl_uint index = 0; index < count; ++index) {
    total += launch_records().argument_bytes[{kernel, index}];
  }
  return total;
}

// For a launch that leaves the group to the driver, which would choose by its own limits.
Extents choose_group(const Launch& launch) {
  const auto required = launch.info<Extents>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0) {
    return required;
  }
  std::size_t width =
      at_most(at_most(largest_group(launch), profile().item), profile().launch_group);
  while (width > 1 && launch.global[0] % width != 0) {
    --width;
  }
  return {width, 1, 1};
}

cl_int check_launch(const Launch& launch) {
  const Profile& p = profile();
  if (p.address_bits == 32 && std::ranges::max(launch.global) > UINT32_MAX) {
    return CL_INVALID_GLOBAL_WORK_SIZE;
  }
  if (exceeds(launch.items(), p.group) || exceeds(launch.items(), p.kernel_group)) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  if (exceeds(std::ranges::max(launch.group), p.item)) {
    return CL_INVALID_WORK_ITEM_SIZE;
  }
  if (exceeds(launch.items(), p.launch_group) ||
      exceeds(launch.info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE), p.local) ||
      (p.arguments && argument_bytes(launch.kernel) > *p.arguments)) {
    return CL_OUT_OF_RESOURCES;
  }
  return CL_SUCCESS;
}

// "gemm status=0 group=64 local=8192 options: -DTILE_M=64 ..."
void log_launch(const Launch& launch, cl_int status) {
  const std::string path = variable("CLVET_POSE_LOG");
  if (path.empty()) {
    return;
  }
  auto* program = ask<cl_program>(driver().clGetKernelInfo, launch.kernel, CL_KERNEL_PROGRAM);
  const std::string line =
      ask_text(driver().clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME) +
      " status=" + std::to_string(status) + " group=" + std::to_string(launch.items()) +
      " local=" + std::to_string(launch.info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE)) + " options: " +
      ask_text(driver().clGetProgramBuildInfo, program, launch.device, CL_PROGRAM_BUILD_OPTIONS);
  const std::scoped_lock lock(launch_records().mutex);
  if (launch_records().logged.insert(line).second) {
    std::ofstream(path, std::ios::app) << line + "\n";
  }
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const std::size_t* offset, const std::size_t* global,
                      const std::size_t* group, cl_uint count, const cl_event* wait_for,
                      cl_event* done) {
  const auto enqueue = [&](const std::size_t* with_group) {
    return driver().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, with_group,
                                           count, wait_for, done);
  };
  Launch launch = {kernel,
                   ask<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)};
  if (dimensions > launch.global.size() || global == nullptr) {
    return enqueue(group);
  }
  std::copy_n(global, dimensions, launch.global.begin());
  if (group != nullptr) {
    std::copy_n(group, dimensions, launch.group.begin());
  } else {
    launch.group = choose_group(launch);
  }
  cl_int status = check_launch(launch);
  if (status == CL_SUCCESS) {
    status = enqueue(launch.group.data());
  }
  log_launch(launch, status);
  return status;
}

}  // namespace

void pose_launches(cl_icd_dispatch& calls) {
  calls.clGetKernelWorkGroupInfo = get_work_group_info;
  calls.clEnqueueNDRangeKernel = enqueue_kernel;
  // Only where it is needed, since its lock would hide a race from ThreadSanitizer.
  if (profile().arguments) {
    calls.clSetKernelArg = set_argument;
  }
}

}  // namespace posed
