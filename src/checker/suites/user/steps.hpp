// Reads the launches of a test file: its one kernel, or its [[steps]].
#pragma once

#include "suites/user/table.hpp"

namespace clvet::user_suite {

// The keys that describe launches, at the top of a file or in [reference].
Strings launch_keys();

// `root` gives what `node` leaves out. It also marks the scalars that depend on a loop's counter.
// Throws UsageError.
Pipeline read_pipeline(TestFile& file, const Node& node, const Node& root);

}  // namespace clvet::user_suite
