#include "runtime/scratch.hpp"

#include "cl/query.hpp"

namespace clvet {

Scratch ScratchPool::take(std::size_t bytes, cl_command_queue queue, bool is_in_order) {
  const auto is_free = [&](const Idle& idle) {
    return (is_in_order && idle.scratch.queue.get() == queue) ||
           (idle.last_use && cl::query<cl_int>(clGetEventInfo, idle.last_use.get(),
                                               CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE);
  };
  std::unique_lock lock(mutex_);
  auto best = idle_.end();
  for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
    const std::size_t size = idle->scratch.bytes;
    if (size >= bytes && (best == idle_.end() || size < best->scratch.bytes) && is_free(*idle)) {
      best = idle;
    }
  }
  if (best == idle_.end()) {
    lock.unlock();
    return {cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context_, CL_MEM_READ_WRITE,
                                   bytes, nullptr),
            bytes};
  }
  Scratch scratch = std::move(best->scratch);
  idle_.erase(best);
  return scratch;
}

void ScratchPool::give_back(Scratch scratch, cl_command_queue queue, cl_event last_use) {
  constexpr std::size_t max_buffers = 16;
  if (scratch.bytes > max_bytes_) {
    return;
  }
  if (last_use != nullptr) {
    cl::check(clRetainEvent(last_use), "clRetainEvent");
  }
  if (scratch.queue.get() != queue) {
    cl::check(clRetainCommandQueue(queue), "clRetainCommandQueue");
    scratch.queue.reset(queue);
  }
  const std::scoped_lock lock(mutex_);
  idle_.push_back({std::move(scratch), cl::Event(last_use)});
  std::size_t total = 0;
  for (const Idle& idle : idle_) {
    total += idle.scratch.bytes;
  }
  // A driver frees a released buffer only when the work in it is done.
  for (; total > max_bytes_ || idle_.size() > max_buffers; idle_.pop_front()) {
    total -= idle_.front().scratch.bytes;
  }
}

}  // namespace clvet
