// Says of each captured launch that has a finding whether its kernel or the driver is at fault.
#pragma once

#include "report/result_store.hpp"

namespace clvet {

// A line for each, in the order of the program's launches. docs/capture.md has the rules.
Strings blame_launches(const ResultStore& results);

}  // namespace clvet
