#include "support/drivers.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace clvet::testing {
namespace {

// No test may read or write the user's kernel cache, however it opens a device or starts a program.
[[gnu::constructor]] void turn_kernel_cache_off() {
  setenv("CLVET_CACHE", "0", 1);
}

std::string named_in(const std::string& icd_file) {
  return std::string(trim(read_file(icd_file)));
}

std::string conda_driver(const std::string& package, const std::string& icd_file) {
  const char* folder = std::getenv("CLVET_TEST_DRIVERS");
  return named_in((folder != nullptr ? folder : built("drivers")) + "/" + package +
                  "/etc/OpenCL/vendors/" + icd_file);
}

std::string if_present(const std::string& library) {
  return std::filesystem::exists(library) ? library : "";
}

TestDriver describe(const std::string& name, const std::string& known_version,
                    const std::string& library, const Variables& more = {}) {
  return {name, library,
          Variables{{"OCL_ICD_VENDORS", library},
                    {"POCL_CACHE_DIR", built("tests/cache/" + name)},
                    {"CLVET_CACHE", "0"},
                    {"CLVET_OCLGRIND", "0"},
                    {"CLVET_TUNING_DIR", built("tests/no-tuning")}} +
              more,
          known_version};
}

}  // namespace

const std::vector<TestDriver>& drivers() {
  static const std::vector<TestDriver> all = {
      describe("pocl-3", "Language 3.1", named_in("/etc/OpenCL/vendors/pocl.icd")),
      describe("rusticl", "rusticl 22.3", named_in("/etc/OpenCL/vendors/rusticl.icd"),
               {{"RUSTICL_ENABLE", "llvmpipe"}}),
      describe("oclgrind", "Oclgrind 21.10", if_present("/usr/lib/oclgrind/liboclgrind-rt-icd.so")),
      describe("pocl-7", "Language 7.1", conda_driver("pocl-cpu", "pocl.icd")),
      describe("intel", "OpenCL 2026.22", conda_driver("intel-opencl-rt", "intel-ocl-cpu.icd")),
  };
  return all;
}

void skip_test(const std::string& reason) {
  [&] { GTEST_SKIP() << reason; }();
  // GoogleTest takes this exception for a result that has been reported, and ends the test.
  throw ::testing::AssertionException({::testing::TestPartResult::kSkip, "", 0, reason.c_str()});
}

bool is_installed(const std::string& name) {
  return !row_named(drivers(), name).library.empty();
}

const TestDriver& driver(const std::string& name) {
  // Nearly every test needs the first, so without it they must fail and not skip.
  if (!is_installed(name) && name != drivers().front().name) {
    skip_test("the driver " + name + " is not installed");
  }
  return row_named(drivers(), name);
}

void require_known_version(const std::string& name) {
  const TestDriver& wanted = driver(name);
  const Outcome listing = clvet("devices", wanted.variables);
  if (listing.status == 0 && listing.out.find(wanted.known_version) == std::string::npos) {
    skip_test("this test knows the defects of '" + wanted.known_version + "', and " + name +
              " here is another version: " + std::string(trim(lines_of(listing.out).at(1))));
  }
}

void skip_if_compiler_aborted(const Outcome& run) {
  if (run.out.find("Instruction Combining did not reach a fixpoint") != std::string::npos) {
    require_known_version("pocl-3");
  }
}

Device open_device(const Variables& more) {
  for (const auto& [name, value] : driver("pocl-3").variables + more) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  return Device(DeviceInfo{});
}

}  // namespace clvet::testing
