#include "runtime/staging.hpp"

#include <cstdint>
#include <map>

namespace clvet {
namespace {

struct PinnedRanges {
  struct Range {
    cl_context context;
    std::uintptr_t end;
  };

  std::mutex mutex;
  std::map<std::uintptr_t, Range> by_start;
};

// Never destroyed, since a caller's pinned image may have static storage.
PinnedRanges& pinned_ranges() {
  static auto* const instance = new PinnedRanges;
  return *instance;
}

cl::Queue create_queue(cl_context context, cl_device_id device) {
  return cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, context, device,
                               cl_command_queue_properties{0});
}

cl::Memory create_buffer(cl_context context, cl_mem_flags flags, std::size_t size) {
  return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context, flags, size, nullptr);
}

}  // namespace

PinnedMemory::PinnedMemory(cl_context context, cl_device_id device, std::size_t size)
    : queue_(create_queue(context, device)),
      buffer_(create_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size)) {
  cl_int status = CL_SUCCESS;
  data_ = static_cast<std::byte*>(clEnqueueMapBuffer(queue_.get(), buffer_.get(), CL_TRUE,
                                                     CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                                     nullptr, nullptr, &status));
  cl::check(status, "clEnqueueMapBuffer");
  const auto start = reinterpret_cast<std::uintptr_t>(data_);
  const std::scoped_lock lock(pinned_ranges().mutex);
  pinned_ranges().by_start[start] = {context, start + size};
}

PinnedMemory::~PinnedMemory() {
  {
    const std::scoped_lock lock(pinned_ranges().mutex);
    pinned_ranges().by_start.erase(reinterpret_cast<std::uintptr_t>(data_));
  }
  clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), data_, 0, nullptr, nullptr);
  clFinish(queue_.get());
}

bool PinnedMemory::holds(cl_context context, const void* first, std::size_t size) {
  const auto start = reinterpret_cast<std::uintptr_t>(first);
  const std::scoped_lock lock(pinned_ranges().mutex);
  const auto& ranges = pinned_ranges().by_start;
  const auto after = ranges.upper_bound(start);
  if (after == ranges.begin()) {
    return false;
  }
  const PinnedRanges::Range& range = std::prev(after)->second;
  return range.context == context && start + size <= range.end;
}

StagingQueue::StagingQueue(cl_context context, cl_device_id device)
    : context_(context), device_(device), queue_(create_queue(context, device)) {}

const std::array<StagingQueue::Slot, 2>& StagingQueue::slots(std::size_t size) {
  if (size > size_) {
    size_ = 0;
    slots_ = {};
    pinned_.reset();
    pinned_ = std::make_unique<PinnedMemory>(context_, device_, 2 * slots_.size() * size);
    std::byte* next = pinned_->data();
    for (Slot& slot : slots_) {
      slot = {create_buffer(context_, CL_MEM_READ_ONLY, size),
              create_buffer(context_, CL_MEM_WRITE_ONLY, size), next, next + size};
      next += 2 * size;
    }
    size_ = size;
  }
  return slots_;
}

void StagingPool::Return::operator()(StagingQueue* staging) const {
  std::unique_ptr<StagingQueue> owned(staging);
  if (clFinish(staging->queue()) == CL_SUCCESS) {
    const std::scoped_lock lock(pool->mutex_);
    pool->idle_.push_back(std::move(owned));
  }
}

StagingPool::Lease StagingPool::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    idle_.push_back(std::make_unique<StagingQueue>(context_, device_));
  }
  Lease lease(idle_.back().release(), {this});
  idle_.pop_back();
  return lease;
}

}  // namespace clvet
