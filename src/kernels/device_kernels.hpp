#pragma once

#include <memory>
#include <mutex>

#include "cl/program.hpp"
#include "kernels/staging.hpp"

namespace clvet {

// What the library keeps for one device in one context.
struct DeviceKernels {
  DeviceKernels(cl_context owner, cl_device_id id);

  const cl_context context;
  const cl_device_id device;
  const bool runs_on_cpu;  // as a simulator does, too
  // A CPU whose driver maps vector types to SIMD registers, rather than work-items as a GPU does.
  const bool has_vector_units;
  const bool shares_host_memory;
  const std::size_t largest_group;
  const cl_ulong largest_buffer;
  const cl_ulong cache_bytes;
  ConveyorPool conveyors;
  // Held from looking a kernel up until it is enqueued, since a kernel object holds its arguments.
  std::mutex mutex;
  cl::KernelCache cache;
};

// Throws ArgumentError for a null queue.
std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue);

}  // namespace clvet
