#pragma once

#include <string>
#include <vector>

#include "harness/device.hpp"
#include "support/program.hpp"

namespace clvet::testing {

struct TestDriver {
  std::string name;
  std::string library;  // empty if it is not installed
  Variables variables;  // with these, a program sees this driver alone
};

// pocl-3, rusticl and oclgrind, which test.sh installs; then pocl-7 and intel, which
// `test.sh --release` installs if it finds micromamba.
const std::vector<TestDriver>& drivers();
const TestDriver& driver(const std::string& name);

// Debian's PoCL, opened in the test's own process.
Device open_device(const Variables& more = {});

}  // namespace clvet::testing
