#pragma once

#include <exception>

#include "platform/descriptor.hpp"

namespace clvet {

constexpr int interrupted_status = 130;

class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

// Ends a run early. While one exists, SIGINT, SIGTERM and SIGHUP request it.
class Stop {
 public:
  Stop();
  Stop(const Stop&) = delete;
  Stop& operator=(const Stop&) = delete;
  ~Stop();

  void request() const;
  void throw_if_requested() const;
  // For --in-process, where a driver that hangs would never notice a request: a signal then ends
  // the process at once, with the status of an interrupted run.
  static void exit_on_signal();
  // Becomes readable at the request, and stays so.
  int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
};

}  // namespace clvet
