// Tells a worker when a program is being built, whether by clvet or by a library that it has
// loaded.
#pragma once

#include <functional>

namespace clvet {

// `notify` is called with true when a build begins and with false when the last one has ended, in
// the thread that builds, and never in two threads at once. Call this before any build.
void watch_builds(std::function<void(bool is_building)> notify);

// Exists for as long as a build takes; see cli/build_hooks.cpp.
class BuildInProgress {
 public:
  BuildInProgress();
  BuildInProgress(const BuildInProgress&) = delete;
  BuildInProgress& operator=(const BuildInProgress&) = delete;
  ~BuildInProgress();
};

}  // namespace clvet
