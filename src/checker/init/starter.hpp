// The test file that `clvet init` writes.
#pragma once

#include "init/compiler_report.hpp"

namespace clvet::user_suite::init {

struct StarterRequest {
  Strings sources;
  std::string kernel = {};  // empty for the first
  Strings macros = {};      // of -D
  Strings folders = {};     // of -I
  std::string options = {};
  std::string path = "test.toml";  // where the test file will be
};

struct Starter {
  std::string kernel;
  std::string text;
  Strings left_to_do;
  bool lacks_macros;  // so the file cannot run yet
};

// Throws UsageError.
Starter write_starter(const StarterRequest& request, const AskWorker& ask);

}  // namespace clvet::user_suite::init
