#pragma once

#include <memory>
#include <mutex>

#include "cl/program.hpp"
#include "clvet/blas_untyped.hpp"
#include "runtime/helper_threads.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/scratch.hpp"
#include "runtime/staging.hpp"
#include "runtime/tuning.hpp"

namespace clvet {

// What the library keeps for one device in one context. Each mutable member has its own lock. While
// a program is built, only that program's lock is held.
struct DeviceKernels {
  DeviceKernels(cl_context owner, cl_device_id id);

  // The registry finds this object by these two handles. They are retained so that the driver
  // cannot reuse their addresses for another context or sub-device.
  const cl::Context retained_context;
  const cl::Handle<cl_device_id, clReleaseDevice> retained_device;
  const cl_context context;
  const cl_device_id device;
  const bool is_cpu;
  const bool runs_on_cpu;  // also true for a simulator, unlike is_cpu
  // A CPU whose driver maps vector types to SIMD registers, rather than work-items as a GPU does.
  const bool has_vector_units;
  const bool is_nvidia;
  const cl_uint nvidia_major;  // the major compute capability, or 0 for another vendor
  const bool shares_host_memory;
  const bool has_doubles;
  const bool has_64_bit_integers;
  const bool can_round_quotients;  // float division and sqrt can be correctly rounded
  const std::size_t compute_units;
  const std::size_t vector_bytes;  // 16, 32 or 64
  const GroupLimits limits;
  const cl_ulong largest_buffer;
  const cl_ulong cache_bytes;
  StagingPool staging_queues;
  HelperThreads helper_threads;
  std::mutex lab_table_mutex;
  cl::Memory lab_table;  // see color/lab_table.hpp
  Warnings warnings;
  ProgramCache programs;
  ScratchPool scratch;
  tuning::Store tuning;
  std::mutex path_mutex;
  std::optional<blas::Path> blas_path;
};

// Throws ArgumentError for a null queue.
std::shared_ptr<DeviceKernels> kernels_for(cl_command_queue queue);

}  // namespace clvet
