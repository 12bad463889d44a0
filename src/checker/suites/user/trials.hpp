#pragma once

#include "harness/test.hpp"
#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// The one trial of a case of `check`.
Trials prepare_check(Case& context, const TestFile& file);
// A first launch, every promise at the benchmark's size, and the launch that is timed.
Trials prepare_benchmark(Case& context, const TestFile& file);

}  // namespace clvet::user_suite
