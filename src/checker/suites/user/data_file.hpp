#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// The values for `slot` in a .npy, a PNG or a raw file. They have the slot's count
// and the file's own type. Throws UsageError.
Array read_data(const FileProblem& problem, const Slot& slot, const Text& name);

}  // namespace clvet::user_suite
