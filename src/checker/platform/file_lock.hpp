#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace clvet {

// Keeps any other clvet from writing a file, until it is destroyed or its process dies. Devices
// and pipes are not locked.
class FileLock {
 public:
  // Creates the file if there is none. Throws UsageError if another process holds the lock.
  explicit FileLock(std::string path);

  // Moves the lock to the file that is now at the path, after the old one was replaced.
  void renew();

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  bool holds_file_at_path() const;

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace clvet
