#pragma once

#include <deque>
#include <mutex>

#include "cl/handle.hpp"

namespace clvet {

struct Scratch {
  cl::Memory buffer;
  std::size_t bytes = 0;
};

// Buffers that earlier calls worked in, kept for later ones. Thread-safe.
class ScratchPool {
 public:
  ScratchPool(cl_context context, std::size_t most_bytes)
      : context_(context), most_bytes_(most_bytes) {}

  // A buffer that no earlier call can still be using when work that is now put in `queue` starts.
  Scratch take(std::size_t bytes, cl_command_queue queue, bool is_in_order);
  // `last_use` is an event of `queue`.
  void give_back(Scratch scratch, cl_command_queue queue, cl_event last_use);

 private:
  struct Kept {
    Scratch scratch;
    cl_command_queue queue;
    cl::Event last_use;
  };

  cl_context context_;
  std::size_t most_bytes_;
  std::mutex mutex_;
  std::deque<Kept> kept_;  // the oldest first
};

}  // namespace clvet
