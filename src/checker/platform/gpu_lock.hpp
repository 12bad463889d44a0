#pragma once

#include <pthread.h>

#include <functional>
#include <string>

#include "platform/descriptor.hpp"

namespace clvet {

// The variable that gives a worker the path of its GpuLock.
constexpr const char* gpu_lock_variable = "CLVET_WORKER_GPU_LOCK";

// Lets workers use a GPU one at a time. A GPU that switches to another process at every pause
// spends more time on that than on small commands. Only speed depends on the lock: a worker that
// dies releases it, and none waits long for one that hangs.
class GpuLock {
 public:
  // The supervisor's.
  GpuLock();
  // A worker's, from the path of the supervisor's.
  explicit GpuLock(const std::string& path);
  GpuLock(const GpuLock&) = delete;
  GpuLock& operator=(const GpuLock&) = delete;
  ~GpuLock();

  std::string path() const;
  // `work` must not throw.
  void take(const std::function<void()>& work) const;

 private:
  void map();

  Descriptor file_;
  pthread_mutex_t* mutex_ = nullptr;
};

}  // namespace clvet
