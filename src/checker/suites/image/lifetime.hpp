// The patterns of image/usage in which a launch waits in the queue while its objects are released
// or changed.
#pragma once

#include "suites/image/stage.hpp"

namespace clvet::image_suite {

struct Released {
  bool sources = false;
  bool samplers = false;
  bool kernels = false;
};

void release_while_queued(const UsageTrial& stage, const Released& released);
void release_targets_while_queued(const UsageTrial& stage);
void reuse_kernel_while_queued(const UsageTrial& stage);

}  // namespace clvet::image_suite
