#pragma once

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

namespace clvet {

// What the library has had to tell its user about one device.
class Warnings {
 public:
  // Prints both on the standard error, and keeps the first. A line that was said before is left
  // out.
  void add(const std::string& line, const std::string& details = {}) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(lines_, line) > 0) {
      return;
    }
    std::fprintf(stderr, "libclvet: %s%s%s\n", line.c_str(), details.empty() ? "" : ". ",
                 details.c_str());
    lines_.push_back(line);
  }

  std::vector<std::string> all() const {
    const std::scoped_lock lock(mutex_);
    return lines_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> lines_;
};

}  // namespace clvet
