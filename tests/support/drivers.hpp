#pragma once

#include <string>
#include <vector>

#include "harness/device.hpp"
#include "support/program.hpp"

namespace clvet::testing {

struct TestDriver {
  std::string name;
  std::string library;        // empty if it is not installed
  Variables variables;        // with these, a program sees this driver alone
  std::string known_version;  // the one that known/ describes, as `clvet devices` prints it
};

// pocl-3, rusticl and oclgrind, which test.sh installs where the system has them; then pocl-7 and
// intel, which `test.sh --release` installs if it finds micromamba. pocl-3 is the system's PoCL,
// whatever its version.
const std::vector<TestDriver>& drivers();
bool is_installed(const std::string& name);
// Skips the running test if the driver is not installed.
const TestDriver& driver(const std::string& name);
// Skips it also on any version but the known one. For tests that expect a driver's real defects.
void require_known_version(const std::string& name);

// Skips it if the run ended the compiler of a PoCL other than the known one. PoCL 6 asks LLVM to
// abort if one optimization pass could do more, and some of the kernels for GPUs make it so.
void skip_if_compiler_aborted(const Outcome& run);

// As GTEST_SKIP, but it ends the test from any depth of calls.
[[noreturn]] void skip_test(const std::string& reason);

// Debian's PoCL, opened in the test's own process.
Device open_device(const Variables& more = {});

}  // namespace clvet::testing
