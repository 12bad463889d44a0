// Builds the project for another system, with the script that a user would run.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {

// Skips the running test unless each of the programs is installed.
inline void require_programs(const Strings& programs) {
  for (const std::string& program : programs) {
    if (shell("command -v " + program).status != 0) {
      skip_test(program + " is not installed");
    }
  }
}

// Runs scripts/cross-SYSTEM.sh, and returns the build folder. Tests that run at once take turns.
inline std::string cross_build(const std::string& system, const std::string& options = {}) {
  std::string folder = built("tests/" + system);
  const Outcome build =
      shell(fmt::format("flock {0}.lock {1} {0} -DCLVET_WERROR=ON {2}", shell_quote(folder),
                        shell_quote(source_file("scripts/cross-" + system + ".sh")), options));
  if (build.status != 0) {
    throw std::runtime_error(build.text());
  }
  return folder;
}

}  // namespace clvet::testing
