// The compiler's options in a test file.
#pragma once

#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

struct BuildOptions {
  Strings folders;   // of -I, as they were written but for their quotes
  Macros macros;     // of -D
  std::string rest;  // every option but -I, untouched

  // Quotes, braces and a backslash before a space keep a word together.
  static BuildOptions parse(std::string_view text);
};

// All that the folders of -I may be in any case. Throws UsageError.
Strings possible_folders(const TestFile& file, const Text& options);
// Those that exist of one case's.
Strings locate_folders(const TestFile& file, const BuildOptions& options);

}  // namespace clvet::user_suite
