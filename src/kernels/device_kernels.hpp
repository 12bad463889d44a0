#pragma once

#include <memory>
#include <mutex>

#include "cl/program.hpp"
#include "clvet/blas_untyped.hpp"
#include "kernels/scratch.hpp"
#include "kernels/staging.hpp"
#include "kernels/tuning.hpp"

namespace clvet {

// What the library keeps for one device in one context.
struct DeviceKernels {
  DeviceKernels(cl_context owner, cl_device_id id);

  const cl_context context;
  const cl_device_id device;
  const bool is_cpu;
  const bool runs_on_cpu;  // as a simulator does, too
  // A CPU whose driver maps vector types to SIMD registers, rather than work-items as a GPU does.
  const bool has_vector_units;
  const bool shares_host_memory;
  const bool has_doubles;
  const bool can_round_quotients;  // of floats, correctly
  const std::size_t compute_units;
  const std::size_t vector_bytes;  // 16, 32 or 64
  const std::size_t largest_group;
  const cl_ulong local_bytes;
  const cl_ulong largest_buffer;
  const cl_ulong cache_bytes;
  ConveyorPool conveyors;
  // Guards the members below. It is held from looking a kernel up until that is enqueued, since a
  // kernel object holds its arguments.
  std::mutex mutex;
  cl::KernelCache cache;
  ScratchPool scratch;
  Warnings warnings;
  tuning::Store tuning;
  std::optional<blas::Path> blas_path;
};

// Throws ArgumentError for a null queue.
std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue);

}  // namespace clvet
