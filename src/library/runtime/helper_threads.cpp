#include "runtime/helper_threads.hpp"

namespace clvet {

HelperThreads::~HelperThreads() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  has_request_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

HelperThreads::Task::Task(HelperThreads& threads, std::size_t helpers, std::function<void()> help,
                          std::function<void()> stop)
    : threads_(threads), help_(std::move(help)), stop_(std::move(stop)) {
  if (helpers == 0) {
    return;
  }
  {
    const std::scoped_lock lock(threads.mutex_);
    while (threads.threads_.size() < helpers) {
      threads.threads_.emplace_back([&threads] { threads.serve(); });
    }
    threads.requests_.insert(threads.requests_.end(), helpers, this);
  }
  threads.has_request_.notify_all();
}

HelperThreads::Task::~Task() {
  {
    const std::scoped_lock lock(threads_.mutex_);
    std::erase(threads_.requests_, this);
  }
  stop_();
  // The helpers return sooner than a sleeping thread would wake.
  while (running_ != 0) {
    std::this_thread::yield();
  }
}

void HelperThreads::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    has_request_.wait(lock, [&] { return is_stopping_ || !requests_.empty(); });
    if (is_stopping_) {
      return;
    }
    Task& task = *requests_.front();
    requests_.pop_front();
    ++task.running_;
    lock.unlock();
    task.help_();
    --task.running_;
  }
}

}  // namespace clvet
