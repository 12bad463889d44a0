#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clvet {

// Threads that help with a call, and sleep between calls. Starting one costs as much as its share
// of a video frame, so they are kept. Thread-safe.
class HelperThreads {
 public:
  HelperThreads() = default;
  HelperThreads(const HelperThreads&) = delete;
  HelperThreads& operator=(const HelperThreads&) = delete;
  ~HelperThreads();

  // While this exists, up to `helpers` threads run `help`, which must not throw. A thread that is
  // busy or slow to wake never joins in, so the owner must be able to do all the work itself. The
  // destructor calls `stop`, which must make `help` return, and waits for that.
  class Task {
   public:
    Task(HelperThreads& threads, std::size_t helpers, std::function<void()> help,
         std::function<void()> stop);
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task();

   private:
    friend HelperThreads;

    HelperThreads& threads_;
    std::function<void()> help_;
    std::function<void()> stop_;
    std::atomic<std::size_t> running_ = 0;
  };

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable has_request_;
  std::deque<Task*> requests_;  // one for each helper that a task still wants
  std::vector<std::thread> threads_;
  bool is_stopping_ = false;
};

}  // namespace clvet
