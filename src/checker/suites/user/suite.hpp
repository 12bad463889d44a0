#pragma once

#include "harness/test.hpp"

namespace clvet::user_suite {

// A test for each file. Nothing is evaluated, so a worker may call it before it has loaded its
// driver. Throws UsageError.
Suite make(const Strings& paths);

}  // namespace clvet::user_suite
