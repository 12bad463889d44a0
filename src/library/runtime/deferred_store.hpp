// Stores a program's binary in the disk cache once one of its kernels has run, and while none runs.
//
// A CPU driver may generate a kernel's machine code only at its first launch, as PoCL does. A
// binary that was fetched earlier lacks that code, so every process that loaded it would compile
// again. PoCL answers all later queries with the first binary, so it cannot be fetched twice.
//
// PoCL 3.1 aborts if a binary is fetched while one of its kernels runs, and it takes equal programs
// of different contexts for one. So all the objects that have the same key track their launches
// together, and a process fetches each binary at most once.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "cl/handle.hpp"

namespace clvet {

// All its work is done in the callers' threads. A thread of its own, or a handler at exit, could be
// in the driver's compiler while that is being unloaded.
class DeferredStore {
 public:
  using Duration = std::chrono::steady_clock::duration;
  using Enqueue = std::function<void(const Events&)>;

  // `store` must not throw. `max_queue_wait` limits the wait for earlier commands.
  DeferredStore(const std::string& key, std::function<void()> store, Duration max_queue_wait);
  DeferredStore(const DeferredStore&) = delete;
  ~DeferredStore();

  // Must be called before a program of this key is launched without such an object.
  static void cancel(const std::string& key);

  bool is_pending() const;

  // Calls `enqueue`, which launches a kernel of the program. The first time, it then waits for the
  // kernel and stores the binary. If earlier commands hold the kernel up, the binary is stored
  // before a later launch or by the destructor.
  void launch(cl_command_queue queue, const Events& events, const Enqueue& enqueue);

 private:
  struct Launches;

  static Launches& launches_of(const std::string& key);
  // Returns the launch's event, which `launches_` owns.
  cl_event enqueue_tracked(const Events& events, const Enqueue& enqueue);
  void launch_first(cl_command_queue queue, const Events& events, const Enqueue& enqueue);
  void store_if_idle();

  Launches& launches_;
  std::function<void()> store_;
  Duration max_queue_wait_;
  cl::Event first_launch_;  // guarded by the mutex of `launches_`
};

}  // namespace clvet
