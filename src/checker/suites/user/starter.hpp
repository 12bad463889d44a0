// The test file that `clvet init` writes.
#pragma once

#include "text/strings.hpp"

namespace clvet::user_suite {

struct Starter {
  std::string kernel;
  std::string text;
  Strings left_to_do;
};

// For the kernel of that name, or the first, in the file at `source`; the test file will be at
// `path`. Throws UsageError.
Starter write_starter(const std::string& source, const std::string& kernel,
                      const std::string& path);

}  // namespace clvet::user_suite
