#include "worker/build_watch.hpp"

#include <mutex>

namespace clvet {
namespace {

// The hooks have the signatures of OpenCL's functions, so they can reach nothing but a global.
struct BuildWatch {
  std::mutex mutex;
  std::function<void(bool)> notify;
  int under_way = 0;

  void count(int change) {
    const std::scoped_lock lock(mutex);
    const bool was_building = under_way > 0;
    under_way += change;
    if (notify && was_building != (under_way > 0)) {
      notify(under_way > 0);
    }
  }
} build_watch;

}  // namespace

void watch_builds(std::function<void(bool)> notify) {
  build_watch.notify = std::move(notify);
}

BuildInProgress::BuildInProgress() {
  build_watch.count(1);
}

BuildInProgress::~BuildInProgress() {
  build_watch.count(-1);
}

}  // namespace clvet
