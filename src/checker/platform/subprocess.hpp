// Running another program, and a folder for its files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "platform/child.hpp"
#include "text/strings.hpp"

namespace clvet {

struct ProgramEnd {
  std::string failure;  // "exited with status 1"; empty if all went well
  std::string output;   // the end of what it printed
};

// Runs the command in `folder`, with no shell and no input, and waits for it.
ProgramEnd run_program(Strings command, const std::string& folder);

// The same for a function, in a copy of this process that is killed after that many seconds.
ProgramEnd run_forked(unsigned seconds, const std::function<void()>& function);

struct ForegroundEnd {
  int status;          // as from waitpid
  bool is_terminated;  // this process was sent SIGTERM or SIGHUP, and passed it on
};

// Runs the command with this process's streams, and waits for it. The signals that would end this
// process go to the command instead. Throws std::system_error if it cannot be started.
ForegroundEnd run_in_foreground(Strings command, const Environment& overrides);
// Returns the exit status in such a status. If a signal ended that process, it ends this one too.
int exit_status_or_raise(int status);

// A new folder in the system's temporary one. It is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  // The folder then stays.
  void release() { path_.clear(); }

 private:
  std::filesystem::path path_;
};

}  // namespace clvet
