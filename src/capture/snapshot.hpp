// One launch as the program made it, with the contents of its memory when it began.
#pragma once

#include "capture/kernels.hpp"
#include "capture/memory.hpp"

namespace clvet::capture {

// The arguments of clEnqueueNDRangeKernel, but for the event that it returns.
struct EnqueueCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint rank;
  const std::size_t* offset;
  const std::size_t* global;
  const std::size_t* local;
  cl_uint wait_count;
  const cl_event* waits;
};

struct CapturedArgument {
  enum class Kind { value, local, null, sampler, memory };

  std::string name;
  Kind kind = Kind::value;
  std::string type = {};  // as it is declared, less any star; empty if the driver does not say
  bool is_const = false;
  bool is_read_only = false;  // OpenCL forbids the kernel to write it
  std::size_t size = 0;
  std::string bytes = {};  // a value, or the contents of memory
  cl_mem object = nullptr;
  Memory memory = {};
  std::array<cl_uint, 3> sampler = {};  // its filter, addressing and normalization
  bool is_writer = false;               // what may_write_unwritten said when it was enqueued
  bool is_passed = true;                // false for an allocation that is only pointed into
};

struct Snapshot {
  std::uint64_t number;
  Kernel kernel;
  cl_context context = nullptr;
  cl_device_id device_id = nullptr;
  std::string device = {};
  std::string driver = {};
  std::string binary = {};  // if the program has no source
  std::vector<std::size_t> offset = {};
  std::vector<std::size_t> global = {};
  std::vector<std::size_t> local = {};
  std::vector<CapturedArgument> arguments = {};
  std::vector<cl_event> reads = {};  // the contents are there once these are complete
  std::shared_ptr<std::string> test_file = std::make_shared<std::string>();
};

// Both throw an exception that says why the launch cannot be captured. The second enqueues its
// reads to run just when the launch could, and may throw after it has enqueued some.
void describe_launch(const EnqueueCall& call, Snapshot& snapshot);
void enqueue_reads(const EnqueueCall& call, Snapshot& snapshot);

// Once the reads are complete: adds the shared virtual memory that the arguments' pointers lead to,
// and reads that too. Throws likewise.
void follow_pointers(Snapshot& snapshot);

// Whether the launch may write bytes of the argument that nothing has written yet. A kernel can
// cast `const` away, so that counts only if an earlier launch had the memory. Needs lock_objects.
bool may_write_unwritten(const CapturedArgument& argument);

// Writes the test file, once the reads are complete. Throws likewise.
StoredTest store_snapshot(Snapshot& snapshot);

}  // namespace clvet::capture
