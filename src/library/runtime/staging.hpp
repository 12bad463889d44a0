// Pinned memory, and the queues and buffers through which host images travel to the device.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "cl/handle.hpp"

namespace clvet {

// Host memory that the driver has allocated, and so can reach by DMA. It stays mapped until it is
// destroyed.
class PinnedMemory {
 public:
  PinnedMemory(cl_context context, cl_device_id device, std::size_t size);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory();

  std::byte* data() const { return data_; }

  // Whether these bytes lie within one PinnedMemory of the context.
  static bool holds(cl_context context, const void* first, std::size_t size);

 private:
  cl::Queue queue_;
  cl::Memory buffer_;
  std::byte* data_ = nullptr;
};

// A queue with its buffers. It has two slots, so that the host fills or empties one while the
// device works on the other.
class StagingQueue {
 public:
  struct Slot {
    cl::Memory device_source;
    cl::Memory device_target;
    std::byte* pinned_source = nullptr;
    std::byte* pinned_target = nullptr;
  };

  StagingQueue(cl_context context, cl_device_id device);

  cl_command_queue queue() const { return queue_.get(); }
  // Returns the slots, enlarged if necessary so that each buffer holds at least `size` bytes.
  const std::array<Slot, 2>& slots(std::size_t size);

 private:
  cl_context context_;
  cl_device_id device_;
  cl::Queue queue_;
  std::size_t size_ = 0;
  std::unique_ptr<PinnedMemory> pinned_;
  std::array<Slot, 2> slots_;
};

// Pinning memory costs more than most conversions, so staging queues are reused. Thread-safe.
class StagingPool {
 public:
  // Returns a staging queue to the pool. It first waits for the queue, so that no command can touch
  // the caller's memory after the call, even one that threw.
  struct Return {
    StagingPool* pool;
    void operator()(StagingQueue* staging) const;
  };
  using Lease = std::unique_ptr<StagingQueue, Return>;

  StagingPool(cl_context context, cl_device_id device) : context_(context), device_(device) {}

  Lease borrow();

 private:
  cl_context context_;
  cl_device_id device_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<StagingQueue>> idle_;
};

}  // namespace clvet
