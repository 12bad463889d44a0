#include "platform/file_lock.hpp"

#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {

FileLock::FileLock(std::string path) : path_(std::move(path)) {
  renew();
}

void FileLock::renew() {
  // The last holder may replace the file between our opening it and locking it.
  constexpr int most_tries = 3;
  std::error_code ignored;
  if (std::filesystem::is_other(path_, ignored)) {
    return;
  }
  for (int tries = 0; tries < most_tries && !holds_file_at_path(); ++tries) {
    // With e, no worker inherits the lock.
    file_.reset(std::fopen(path_.c_str(), "ae"));
    if (!file_) {
      throw UsageError(fmt::format("cannot write '{}': {}", path_, std::strerror(errno)));
    }
    // Any other error means that the file system has no locks, which is no reason to refuse a run.
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw UsageError(fmt::format(
          "another run of clvet is writing '{}'; wait for it, or name another file", path_));
    }
  }
}

bool FileLock::holds_file_at_path() const {
  struct stat held = {};
  struct stat named = {};
  return file_ && fstat(fileno(file_.get()), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace clvet
