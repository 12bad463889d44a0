#include "runtime/scratch.hpp"

#include "cl/query.hpp"

namespace clvet {

Scratch ScratchPool::take(std::size_t bytes, cl_command_queue queue, bool is_in_order) {
  const auto is_free = [&](const Kept& kept) {
    return (is_in_order && kept.queue == queue) ||
           cl::query<cl_int>(clGetEventInfo, kept.last_use.get(),
                             CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
  };
  std::unique_lock lock(mutex_);
  auto best = kept_.end();
  for (auto kept = kept_.begin(); kept != kept_.end(); ++kept) {
    const std::size_t size = kept->scratch.bytes;
    if (size >= bytes && (best == kept_.end() || size < best->scratch.bytes) && is_free(*kept)) {
      best = kept;
    }
  }
  if (best == kept_.end()) {
    lock.unlock();
    return {cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context_, CL_MEM_READ_WRITE,
                                   bytes, nullptr),
            bytes};
  }
  Scratch scratch = std::move(best->scratch);
  kept_.erase(best);
  return scratch;
}

void ScratchPool::give_back(Scratch scratch, cl_command_queue queue, cl_event last_use) {
  constexpr std::size_t most_buffers = 16;
  if (scratch.bytes > most_bytes_) {
    return;
  }
  cl::check(clRetainEvent(last_use), "clRetainEvent");
  const std::scoped_lock lock(mutex_);
  kept_.push_back({std::move(scratch), queue, cl::Event(last_use)});
  std::size_t total = 0;
  for (const Kept& kept : kept_) {
    total += kept.scratch.bytes;
  }
  // A driver frees a released buffer only when the work in it is done.
  for (; total > most_bytes_ || kept_.size() > most_buffers; kept_.pop_front()) {
    total -= kept_.front().scratch.bytes;
  }
}

}  // namespace clvet
