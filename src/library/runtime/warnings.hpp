#pragma once

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

namespace clvet {

// The warnings that the library has printed about one device.
class Warnings {
 public:
  // Prints `line` and `details` on the standard error, and records `line`. Each line is printed
  // once.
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
