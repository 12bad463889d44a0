#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace clvet {

// What the library has had to tell its user about one device. Not thread-safe.
class Warnings {
 public:
  // Prints both on the standard error, and keeps the first.
  void add(const std::string& line, const std::string& details = {}) {
    std::fprintf(stderr, "libclvet: %s%s%s\n", line.c_str(), details.empty() ? "" : ". ",
                 details.c_str());
    lines_.push_back(line);
  }

  const std::vector<std::string>& all() const { return lines_; }

 private:
  std::vector<std::string> lines_;
};

}  // namespace clvet
