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

void HelperThreads::share(std::size_t helpers, const std::function<void()>& work) {
  Task task = {work};
  std::unique_lock lock(mutex_);
  while (threads_.size() < helpers) {
    threads_.emplace_back([this] { serve(); });
  }
  if (helpers > 0) {
    requests_.insert(requests_.end(), helpers, &task);
    has_request_.notify_all();
  }
  run(task, lock);
  std::erase(requests_, &task);
  has_finished_.wait(lock, [&] { return task.running == 0; });
  if (task.error) {
    std::rethrow_exception(task.error);
  }
}

void HelperThreads::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_request_.wait(lock, [&] { return is_stopping_ || !requests_.empty(); });
    if (is_stopping_) {
      return;
    }
    Task& task = *requests_.front();
    requests_.pop_front();
    run(task, lock);
    if (task.running == 0) {
      has_finished_.notify_all();
    }
  }
}

void HelperThreads::run(Task& task, std::unique_lock<std::mutex>& lock) {
  ++task.running;
  lock.unlock();
  std::exception_ptr error;
  try {
    task.work();
  } catch (...) {
    error = std::current_exception();
  }
  lock.lock();
  --task.running;
  if (!task.error) {
    task.error = error;
  }
}

}  // namespace clvet
