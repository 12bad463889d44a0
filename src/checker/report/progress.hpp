#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

#include "record/record.hpp"

namespace clvet {

// On a terminal, this draws a bar with the time left, and erases it when the run ends. Elsewhere it
// prints a plain line every ten seconds.
class Progress {
 public:
  Progress(std::FILE* stream, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void add(const Record& record);
  // Notes that a long case has done this fraction of its work.
  void advance(const CaseId& id, double share);
  // Once all cases are done, says what the run is doing instead: "reducing 3 kernels".
  void announce(const std::string& stage);

 private:
  void draw() const;

  std::FILE* stream_;
  bool on_terminal_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t findings_ = 0;
  std::string stage_;
  std::map<std::string, double> shares_;  // by id
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::jthread ticker_;
};

}  // namespace clvet
