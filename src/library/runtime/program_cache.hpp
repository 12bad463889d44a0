// A thread-safe cache of built programs and their kernels.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "cl/handle.hpp"

namespace clvet {

// A program's source. Its hash is computed once, since hashing takes longer than a launch.
struct Source {
  explicit Source(std::string its_text)
      : text(std::move(its_text)), hash(std::hash<std::string>()(text)) {}

  std::string text;
  std::size_t hash;
};

// The most work-items and local memory that one work-group may use.
struct GroupLimits {
  std::size_t items;
  std::size_t local_bytes;

  bool operator==(const GroupLimits&) const = default;
};

struct BuiltKernel {
  cl::Kernel handle;
  std::size_t max_group_size = 0;  // CL_KERNEL_WORK_GROUP_SIZE
  std::size_t local_bytes = 0;     // CL_KERNEL_LOCAL_MEM_SIZE
  // A cl_kernel stores its arguments, so this is locked from setting them until the enqueue.
  std::mutex mutex;
  // Whether the driver accepted or refused the kernel's first launch.
  std::atomic<bool> has_run = false;
  std::atomic<bool> was_refused = false;
};

class ProgramCache {
 public:
  explicit ProgramCache(cl_device_id device) : device_(device) {}

  // `build` is called if no program of this text and these options has been built. Meanwhile only
  // the callers that want the same program wait.
  BuiltKernel& kernel(const Source& source, const std::string& options, const char* name,
                      const std::function<cl::Program()>& build);

 private:
  struct Entry {
    std::mutex mutex;
    cl::Program program;
    std::map<std::string, BuiltKernel, std::less<>> kernels;
  };

  Entry& entry(const Source& source, const std::string& options);

  cl_device_id device_;
  std::mutex mutex_;
  std::map<std::size_t, std::map<std::string, Entry>> entries_;  // by hash, then options
};

}  // namespace clvet
