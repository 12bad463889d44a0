#pragma once

#include <memory>
#include <mutex>

#include "cl/program.hpp"

namespace clvet {

// What the library keeps for one device in one context.
struct DeviceKernels {
  DeviceKernels(cl_context context, cl_device_id id);

  const cl_device_id device;
  const bool is_cpu;
  // Held from looking a kernel up until it is enqueued, since a kernel object holds its arguments.
  std::mutex mutex;
  cl::KernelCache cache;
};

// Throws ArgumentError for a null queue.
std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue);

}  // namespace clvet
