#include "platform/gpu_lock.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <ctime>

#include "text/format.hpp"

namespace clvet {

GpuLock::GpuLock() : file_(check_system(memfd_create("clvet-turns", MFD_CLOEXEC), "memfd_create")) {
  check_system(ftruncate(file_.get(), sizeof(pthread_mutex_t)), "ftruncate");
  map();
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(mutex_, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

GpuLock::GpuLock(const std::string& path)
    : file_(check_system(open(path.c_str(), O_RDWR | O_CLOEXEC), gpu_lock_variable)) {
  map();
}

GpuLock::~GpuLock() {
  munmap(mutex_, sizeof(pthread_mutex_t));
}

void GpuLock::map() {
  void* address =
      mmap(nullptr, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  check_system(address == MAP_FAILED ? -1 : 0, "mmap");
  mutex_ = static_cast<pthread_mutex_t*>(address);
}

std::string GpuLock::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

void GpuLock::take(const std::function<void()>& work) const {
  constexpr long second = 1'000'000'000;
  constexpr long longest_wait = second / 50;
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);
  const long later = now.tv_nsec + longest_wait;
  const timespec deadline = {now.tv_sec + later / second, later % second};
  int outcome = pthread_mutex_timedlock(mutex_, &deadline);
  if (outcome == EOWNERDEAD) {
    outcome = pthread_mutex_consistent(mutex_);
  }
  work();
  if (outcome == 0) {
    pthread_mutex_unlock(mutex_);
  }
}

}  // namespace clvet
