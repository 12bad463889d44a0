#pragma once

#include "harness/test.hpp"

namespace clvet {

// The main function of a worker process. After `worker_argument`, its command line has each suite's
// `worker_arguments`.
void serve(const std::function<Suites()>& load_suites);

}  // namespace clvet
