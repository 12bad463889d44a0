// What a call on host memory needs: pinned memory, and queues and buffers to move it through.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "cl/handle.hpp"

namespace clvet {

// Host memory that the driver has allocated, and so can reach by DMA. It stays mapped for life.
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

// One thread's queue and buffers. It has two slots, so that the thread fills or empties one while
// the device works on the other.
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
  // Each of their buffers holds at least `size` bytes.
  const std::array<Slot, 2>& slots(std::size_t size);

 private:
  cl_context context_;
  cl_device_id device_;
  cl::Queue queue_;
  std::size_t size_ = 0;
  std::unique_ptr<PinnedMemory> pinned_;
  std::array<Slot, 2> slots_;
};

// Pinning costs more than most conversions, so conveyors are kept between calls. Thread-safe.
class StagingPool {
 public:
  // Waits for the conveyor's queue, so that no command outlives the caller's memory even after an
  // error, and puts it back.
  struct Return {
    StagingPool* pool;
    void operator()(StagingQueue* staging) const;
  };
  using StagingLease = std::unique_ptr<StagingQueue, Return>;

  StagingPool(cl_context context, cl_device_id device) : context_(context), device_(device) {}

  StagingLease borrow();

 private:
  cl_context context_;
  cl_device_id device_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<StagingQueue>> idle_;
};

}  // namespace clvet
