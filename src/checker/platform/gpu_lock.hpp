#pragma once

#include <pthread.h>

#include <functional>
#include <string>

#include "platform/descriptor.hpp"

namespace clvet {

// The variable that gives a worker the path of its Turns.
constexpr const char* turns_variable = "CLVET_WORKER_TURNS";

// Lets workers use a GPU one at a time. A GPU that turns to another process at every pause spends
// more time on that than on small commands. Only speed depends on it: a worker that dies gives up
// its turn, and none waits long for one that hangs.
class Turns {
 public:
  // The supervisor's.
  Turns();
  // A worker's, from the path of the supervisor's.
  explicit Turns(const std::string& path);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  ~Turns();

  std::string path() const;
  // `work` must not throw.
  void take(const std::function<void()>& work) const;

 private:
  void map();

  Descriptor file_;
  pthread_mutex_t* mutex_ = nullptr;
};

}  // namespace clvet
