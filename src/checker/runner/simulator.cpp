#include "runner/simulator.hpp"

#include <cstdlib>
#include <filesystem>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr const char* simulator_variable = "CLVET_OCLGRIND";

// Its library lies under the prefix that has the program `oclgrind`.
Strings installed_simulators() {
  namespace fs = std::filesystem;
  const char* path = std::getenv("PATH");
  Strings libraries;
  for (const std::string& folder :
       split(fmt::format("{}:/usr/local/bin:/usr/bin", path != nullptr ? path : ""), ':')) {
    std::error_code error;
    const fs::path program = fs::canonical(fs::path(folder) / "oclgrind", error);
    for (const char* place : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      const fs::path library =
          program.parent_path().parent_path() / place / "liboclgrind-rt-icd.so";
      if (folder.starts_with('/') && !program.empty() && fs::exists(library, error)) {
        add_unique(libraries, library.string());
      }
    }
  }
  return libraries;
}

}  // namespace

Simulator find_simulator(const WorkerConfig& config, const Inventory& inventory) {
  const char* set = std::getenv(simulator_variable);
  const std::string choice = set != nullptr ? set : "";
  if (choice == "0") {
    return {.absence = fmt::format("{}=0 turns Oclgrind off", simulator_variable)};
  }
  if (const auto listed = std::ranges::find_if(inventory.devices, is_simulator);
      listed != inventory.devices.end() && choice.empty()) {
    return {*listed};
  }
  const Strings libraries = choice.empty() ? installed_simulators() : Strings{choice};
  for (const std::string& library : libraries) {
    if (const std::optional<DeviceInfo> device = probe_simulator(config, library)) {
      return {device};
    }
  }
  if (!choice.empty()) {
    throw UsageError(fmt::format("{} is '{}', and must be 0 or the path of liboclgrind-rt-icd.so",
                                 simulator_variable, choice));
  }
  return {.absence = libraries.empty() ? "races and stray reads were not looked for: Oclgrind is "
                                         "not installed; install the package oclgrind"
                                       : fmt::format("Oclgrind's {} does not load", libraries[0])};
}

WorkerConfig simulator_config(WorkerConfig config, bool is_full) {
  config.timeout = std::min(config.timeout, is_full ? 200.0 : 20.0);
  // A process sees one driver.
  config.in_process = false;
  return config;
}

Environment simulator_environment() {
  Environment environment = {{"OCLGRIND_LOCAL_MEM_SIZE", "1048576"},
                             {"OCLGRIND_CONSTANT_MEM_SIZE", "16777216"},
                             {"OCLGRIND_MAX_WGSIZE", "8192"}};
  std::erase_if(environment,
                [](const auto& entry) { return std::getenv(entry.first.c_str()) != nullptr; });
  return environment;
}

}  // namespace clvet
