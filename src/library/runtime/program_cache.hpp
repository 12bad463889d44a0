// A thread-safe cache of built programs and their kernels, in front of the disk cache.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cl/handle.hpp"
#include "runtime/deferred_store.hpp"
#include "runtime/disk_cache.hpp"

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
  // If not null, launches go through this while it is pending.
  DeferredStore* deferred_store = nullptr;
};

// Edits the binary that the compiler made. The result is built again, without options.
using BinaryRewrite = std::string (*)(std::string binary);

// Everything that decides a program's binary, as the key of its entry in the disk cache.
std::string disk_cache_key(cl_device_id device, const Source& source, const std::string& options,
                           bool is_rewritten);

class ProgramCache {
 public:
  ProgramCache(cl_context context, cl_device_id device, Warnings& warnings)
      : context_(context), device_(device), disk_(DiskCache::from_environment(warnings)) {}

  // The first request for a source and its options loads or builds the program. Meanwhile only the
  // callers that want the same program wait. Throws the OpenclError of a failed build.
  BuiltKernel& kernel(const Source& source, const std::string& options, const char* name,
                      BinaryRewrite rewrite = nullptr);

 private:
  struct Recipe {
    const Source& source;
    const std::string& options;
    BinaryRewrite rewrite;
  };

  struct Entry {
    std::mutex mutex;
    cl::Program program;
    bool is_from_disk = false;
    std::map<std::string, BuiltKernel, std::less<>> kernels;
    // It uses `program` when it is destroyed, so it is declared after it.
    std::optional<DeferredStore> deferred_store;
  };

  Entry& entry(const Source& source, const std::string& options);
  std::string key_of(const Recipe& recipe) const;
  // Returns null if the disk has no entry, or the driver refuses it.
  cl::Program load(const Recipe& recipe) const;
  void build(Entry& entry, const Recipe& recipe) const;
  void store(const std::string& key, cl_program program) const;
  BuiltKernel& add_kernel(Entry& entry, const char* name) const;

  cl_context context_;
  cl_device_id device_;
  std::optional<DiskCache> disk_;
  std::mutex mutex_;
  std::map<std::size_t, std::map<std::string, Entry>> entries_;  // by hash, then options
};

}  // namespace clvet
