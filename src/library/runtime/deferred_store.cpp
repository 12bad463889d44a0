#include "runtime/deferred_store.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace clvet {
namespace {

// It is reached only if the kernel is very slow, or another thread has blocked the queue.
constexpr std::chrono::seconds max_kernel_wait(30);

// A status falls from CL_QUEUED to CL_COMPLETE, and is negative for a command that failed.
cl_int execution_status(cl_event event) {
  cl_int status = CL_INVALID_EVENT;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
  return status;
}

// This polls because clWaitForEvents has no time limit, and the command may depend on a user event
// that the caller sets only after we return.
bool ends_within(cl_event event, DeferredStore::Duration limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (execution_status(event) > CL_COMPLETE) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace

struct DeferredStore::Launches {
  // It is held from a launch until its event is recorded, and while the binary is fetched.
  std::mutex mutex;
  std::atomic<bool> is_tracking = true;
  std::deque<cl::Event> unfinished;

  void stop_tracking() {
    unfinished.clear();
    is_tracking = false;
  }
};

DeferredStore::Launches& DeferredStore::launches_of(const std::string& key) {
  struct All {
    std::mutex mutex;
    std::map<std::size_t, Launches> by_hash;
  };
  // Never destroyed, since another thread may still be in a call when the process exits.
  static auto* const all = new All;
  const std::scoped_lock lock(all->mutex);
  return all->by_hash[std::hash<std::string>()(key)];
}

DeferredStore::DeferredStore(const std::string& key, std::function<void()> store,
                             Duration max_queue_wait)
    : launches_(launches_of(key)), store_(std::move(store)), max_queue_wait_(max_queue_wait) {}

DeferredStore::~DeferredStore() {
  const std::scoped_lock lock(launches_.mutex);
  store_if_idle();
  // An event would keep its context alive.
  if (!launches_.unfinished.empty()) {
    launches_.stop_tracking();
  }
}

void DeferredStore::cancel(const std::string& key) {
  Launches& launches = launches_of(key);
  const std::scoped_lock lock(launches.mutex);
  launches.stop_tracking();
}

bool DeferredStore::is_pending() const {
  return launches_.is_tracking;
}

void DeferredStore::launch(cl_command_queue queue, const Events& events, const Enqueue& enqueue) {
  const std::scoped_lock lock(launches_.mutex);
  store_if_idle();
  if (!is_pending()) {
    enqueue(events);
  } else if (first_launch_) {
    enqueue_tracked(events, enqueue);
  } else {
    launch_first(queue, events, enqueue);
    store_if_idle();
  }
}

cl_event DeferredStore::enqueue_tracked(const Events& events, const Enqueue& enqueue) {
  cl_event event = nullptr;
  enqueue({events.wait_for, &event});
  launches_.unfinished.emplace_back(event);
  if (events.done != nullptr) {
    clRetainEvent(event);
    *events.done = event;
  }
  return event;
}

void DeferredStore::launch_first(cl_command_queue queue, const Events& events,
                                 const Enqueue& enqueue) {
  // Once this marker is complete, nothing that the caller does can hold the kernel up.
  cl_event event = nullptr;
  const auto count = static_cast<cl_uint>(events.wait_for.size());
  const cl_int status = clEnqueueMarkerWithWaitList(
      queue, count, count > 0 ? events.wait_for.data() : nullptr, &event);
  const cl::Event marker(status == CL_SUCCESS ? event : nullptr);

  first_launch_.reset(enqueue_tracked(events, enqueue));
  clRetainEvent(first_launch_.get());
  if (marker && clFlush(queue) == CL_SUCCESS && ends_within(marker.get(), max_queue_wait_)) {
    ends_within(first_launch_.get(), max_kernel_wait);
  }
}

void DeferredStore::store_if_idle() {
  std::deque<cl::Event>& unfinished = launches_.unfinished;
  while (!unfinished.empty() && execution_status(unfinished.front().get()) <= CL_COMPLETE) {
    unfinished.pop_front();
  }
  if (!first_launch_ || !unfinished.empty()) {
    return;
  }
  // After a launch that failed, the next one counts as the first.
  const cl::Event first = std::move(first_launch_);
  if (is_pending() && execution_status(first.get()) == CL_COMPLETE) {
    store_();
    // Only now may other threads launch without the lock.
    launches_.stop_tracking();
  }
}

}  // namespace clvet
