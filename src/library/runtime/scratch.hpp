#pragma once

#include <deque>
#include <mutex>

#include "cl/handle.hpp"

namespace clvet {

struct Scratch {
  cl::Memory buffer;
  std::size_t bytes = 0;
  // Its last user, retained so that no later queue can have that address. It stays while the same
  // queue uses the buffer, since releasing a queue flushes it.
  cl::Queue queue = {};
};

// Temporary device buffers, kept for reuse by later calls. Thread-safe.
class ScratchPool {
 public:
  ScratchPool(cl_context context, std::size_t max_bytes)
      : context_(context), max_bytes_(max_bytes) {}

  // Returns a buffer that no earlier call can still be using when the next command in `queue`
  // starts.
  Scratch take(std::size_t bytes, cl_command_queue queue, bool is_in_order);
  // `last_use` is an event of `queue`. If it is null, only that queue gets the buffer again.
  void give_back(Scratch scratch, cl_command_queue queue, cl_event last_use);

 private:
  struct Idle {
    Scratch scratch;
    cl::Event last_use;
  };

  cl_context context_;
  std::size_t max_bytes_;
  std::mutex mutex_;
  std::deque<Idle> idle_;  // the oldest first
};

}  // namespace clvet
