// The paths in a test file.
#pragma once

#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// Where a path that is `written` in the file leads. It is relative to the file, and a backslash
// separates folders, as on Windows, unless something has that very name.
std::string locate(const TestFile& file, const std::string& written);

// What exists of all that a path with {...} in it may stand for, in any case and at any size. It
// evaluates no expression, so a worker may call it before it has loaded its driver.
Strings locate_all(const TestFile& file, const std::string& written);

}  // namespace clvet::user_suite
