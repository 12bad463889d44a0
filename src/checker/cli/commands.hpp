#pragma once

#include "cli/arguments.hpp"
#include "harness/test.hpp"
#include "platform/stop.hpp"

namespace clvet {

enum class Exit {
  as_expected = 0,
  findings = 1,
  bad_usage = 2,
  could_not_run = 3,
  interrupted = interrupted_status,
};

Exit run_command(const Suites& suites, const Arguments& arguments);

}  // namespace clvet
