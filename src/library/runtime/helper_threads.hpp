#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clvet {

// Threads that help with a call, and sleep between calls. Starting one costs as much as its share of
// a video frame, so they are kept. Thread-safe.
class HelperThreads {
 public:
  HelperThreads() = default;
  HelperThreads(const HelperThreads&) = delete;
  HelperThreads& operator=(const HelperThreads&) = delete;
  ~HelperThreads();

  // Runs `work` on the caller's thread, and meanwhile on up to `helpers` others. A helper that is
  // busy or slow to wake is not waited for, so `work` must take pieces until none is left. Returns
  // when every run of it has ended, and then throws the first exception, if there was one.
  void share(std::size_t helpers, const std::function<void()>& work);

 private:
  struct Task {
    const std::function<void()>& work;
    std::size_t running = 0;
    std::exception_ptr error = nullptr;
  };

  void serve();
  // Releases the lock meanwhile.
  static void run(Task& task, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable has_request_;
  std::condition_variable has_finished_;
  std::deque<Task*> requests_;  // one for each helper that a task still wants
  std::vector<std::thread> threads_;
  bool is_stopping_ = false;
};

}  // namespace clvet
