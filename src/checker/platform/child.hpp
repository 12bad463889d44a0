#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/channel.hpp"
#include "text/strings.hpp"

namespace clvet {

// The argument that makes this program a worker.
constexpr const char* worker_argument = "--worker";

// Called first in a worker. It returns the worker's end of the channel to the supervisor.
Channel become_worker();

using Environment = std::vector<std::pair<std::string, std::string>>;

// This process's environment, as NAME=VALUE, with these variables set.
Strings environment_with(const Environment& overrides);

// This program, started again as a worker. It has a process group of its own, so that Ctrl-C
// reaches the supervisor alone and what a driver starts dies with the worker.
class Child {
 public:
  Child(const Environment& overrides, const Strings& more_arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  Channel& channel() { return *channel_; }

  // The end of what it has printed since the last call.
  std::string take_output();

  // By SIGSTOP or a debugger.
  bool is_stopped() const;

  // The processor time of all its threads so far.
  double cpu_seconds() const;

  struct Ending {
    std::string text;         // "was killed by signal 11 (Segmentation fault)"
    std::string signal = {};  // "Segmentation fault"
    // By a signal that no fault of its own raises, as a scheduler or an administrator sends.
    bool is_from_outside = false;
  };

  // Kills it if it still runs.
  Ending end();

 private:
  pid_t pid_ = 0;
  Descriptor output_;
  std::optional<Channel> channel_;
};

// For any process that is started: its argv, the end of the file that took its output, and the
// meaning of its status from waitpid.
std::vector<char*> pointers_to(Strings& words);
std::string last_output(const Descriptor& file);
Child::Ending ending_of(int status);

}  // namespace clvet
