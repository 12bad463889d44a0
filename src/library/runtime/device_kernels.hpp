#pragma once

#include <memory>
#include <mutex>

#include "cl/program.hpp"
#include "clvet/blas_untyped.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/scratch.hpp"
#include "runtime/staging.hpp"
#include "runtime/tuning.hpp"

namespace clvet {

// What the library keeps for one device in one context. Each member that changes has a lock of
// its own, and none is held during a build but that program's.
struct DeviceKernels {
  DeviceKernels(cl_context owner, cl_device_id id);

  // So that no other context or sub-device can come to have the addresses by which this is found.
  const cl::Context retained_context;
  const cl::Handle<cl_device_id, clReleaseDevice> retained_device;
  const cl_context context;
  const cl_device_id device;
  const bool is_cpu;
  const bool runs_on_cpu;  // as a simulator does, too
  // A CPU whose driver maps vector types to SIMD registers, rather than work-items as a GPU does.
  const bool has_vector_units;
  const bool is_nvidia;
  const bool shares_host_memory;
  const bool has_doubles;
  const bool has_64_bit_integers;
  const bool can_round_quotients;  // of floats, correctly
  const std::size_t compute_units;
  const std::size_t vector_bytes;  // 16, 32 or 64
  const GroupLimits limits;
  const cl_ulong largest_buffer;
  const cl_ulong cache_bytes;
  StagingPool staging_queues;
  ProgramCache programs;
  ScratchPool scratch;
  Warnings warnings;
  tuning::Store tuning;
  std::mutex path_mutex;
  std::optional<blas::Path> blas_path;
};

// Throws ArgumentError for a null queue.
std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue);

}  // namespace clvet
