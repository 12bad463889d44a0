// Running another program, and a folder for its files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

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

// A new folder in the system's temporary one. It is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clvet
