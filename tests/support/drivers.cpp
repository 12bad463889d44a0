#include "support/drivers.hpp"

#include <cstdlib>

namespace clvet::testing {
namespace {

std::string named_in(const std::string& icd_file) {
  return std::string(trim(read_file(icd_file)));
}

std::string conda_driver(const std::string& package, const std::string& icd_file) {
  const char* folder = std::getenv("CLVET_TEST_DRIVERS");
  return named_in((folder != nullptr ? folder : built("drivers")) + "/" + package +
                  "/etc/OpenCL/vendors/" + icd_file);
}

TestDriver describe(const std::string& name, const std::string& library,
                    const Variables& more = {}) {
  return {name, library,
          Variables{{"OCL_ICD_VENDORS", library},
                    {"POCL_CACHE_DIR", built("tests/cache/" + name)},
                    {"CLVET_TUNING_DIR", built("tests/no-tuning")}} +
              more};
}

}  // namespace

const std::vector<TestDriver>& drivers() {
  static const std::vector<TestDriver> all = {
      describe("pocl-3", named_in("/etc/OpenCL/vendors/pocl.icd")),
      describe("rusticl", named_in("/etc/OpenCL/vendors/rusticl.icd"),
               {{"RUSTICL_ENABLE", "llvmpipe"}}),
      describe("oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
      describe("pocl-7", conda_driver("pocl-cpu", "pocl.icd")),
      describe("intel", conda_driver("intel-opencl-rt", "intel-ocl-cpu.icd")),
  };
  return all;
}

const TestDriver& driver(const std::string& name) {
  return row_named(drivers(), name);
}

Device open_device(const Variables& more) {
  for (const auto& [name, value] : driver("pocl-3").variables + more) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  return Device(DeviceInfo{});
}

}  // namespace clvet::testing
