#include "runner/drivers.hpp"

#include <cstdlib>
#include <future>

#include "runner/icd_loader.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

constexpr double probe_seconds = 30;
constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

Answer<ProbeDriver> ask_about(const WorkerConfig& worker_config, const std::string& library,
                              bool lists_platforms) {
  return start_worker(worker_config, {.device = {.library = library}})
      ->ask(ProbeDriver{lists_platforms});
}

struct Probe {
  std::vector<PlatformInfo> platforms;
  std::string problem;
  std::string file;  // the library, as the system found it
};

Probe probe(const WorkerConfig& worker_config, const IcdEntry& driver) {
  if (driver.library.empty()) {
    return {.problem = "it cannot be read, or names no library"};
  }
  auto reply = ask_about(worker_config, driver.library, true);
  if (!reply.result.platforms.empty()) {
    return {std::move(reply.result.platforms), "", reply.result.library};
  }
  if (reply.record.status == Status::pass) {
    return {.problem = driver.library + " loads, but offers no OpenCL platform"};
  }
  if (reply.record.status == Status::skip) {
    return {.problem = "its library would not load: " + reply.record.reason};
  }
  return {.problem = fmt::format("{} failed while it was asked for its devices: {}", driver.library,
                                 reply.record.reason)};
}

std::string explain_no_device(const PlatformInfo& platform) {
  if (!platform.problem.empty()) {
    return fmt::format("platform '{}' cannot list its devices: {}", platform.name,
                       platform.problem);
  }
  const char* enabled = std::getenv("RUSTICL_ENABLE");
  if (lowercase(platform.name) == "rusticl" && (enabled == nullptr || *enabled == '\0')) {
    return "Rusticl offers no device until RUSTICL_ENABLE names one, as in "
           "RUSTICL_ENABLE=llvmpipe (or radeonsi, iris)";
  }
  return fmt::format("platform '{}' has no devices", platform.name);
}

std::string describe_all(const std::vector<DeviceInfo>& devices) {
  std::string text;
  for (const DeviceInfo& device : devices) {
    const Strings words = split(device.version, ' ');
    text += fmt::format("{:<5}{:<5}{}\n          {} {}, {}\n", device.index, device.type + " ",
                        device.name, device.platform, device.driver_version,
                        words.size() > 1 ? "OpenCL " + words[1] : device.version);
  }
  return text;
}

// The devices with exactly this name or index, or else those whose description contains it.
std::vector<DeviceInfo> devices_named(const std::vector<DeviceInfo>& devices,
                                      const std::string& wanted) {
  std::vector<DeviceInfo> whole;
  std::vector<DeviceInfo> partial;
  for (const DeviceInfo& device : devices) {
    if (lowercase(device.name) == wanted || device.index == wanted) {
      whole.push_back(device);
    }
    if (lowercase(device.name + "\n" + device.platform + "\n" + device.version).find(wanted) !=
        std::string::npos) {
      partial.push_back(device);
    }
  }
  return whole.empty() ? partial : whole;
}

}  // namespace

std::string Inventory::describe() const {
  std::string text = devices.empty() ? "No OpenCL device was found.\n" : describe_all(devices);
  for (const std::string& problem : problems) {
    text += "note: " + problem + "\n";
  }
  return printable(text);
}

DeviceInfo Inventory::choose(const std::string& choice) const {
  const std::string wanted = lowercase(trim(choice));
  if (devices.empty()) {
    throw CannotRun(describe());
  }
  if (wanted.empty() || wanted == "gpu" || wanted == "cpu") {
    const auto found =
        std::ranges::find(devices, wanted.empty() ? "gpu" : wanted, &DeviceInfo::type);
    if (found == devices.end() && !wanted.empty()) {
      throw CannotRun(fmt::format("there is no {} among the devices:\n{}", wanted, describe()));
    }
    return found != devices.end() ? *found : devices.front();
  }
  const auto matches = devices_named(devices, wanted);
  if (matches.size() == 1) {
    return matches.front();
  }
  if (matches.empty()) {
    Strings valid = {"gpu", "cpu"};
    for (const DeviceInfo& device : devices) {
      add_unique(valid, device.name);
      valid.push_back(device.index);
    }
    throw UsageError(unknown_name("device", choice, valid) + "\n" + describe());
  }
  throw UsageError(fmt::format("device '{}' is ambiguous; choose one of these by its P:D:\n{}",
                               choice, describe_all(matches)));
}

std::optional<DeviceInfo> probe_simulator(const WorkerConfig& config, const std::string& library) {
  for (PlatformInfo& platform :
       probe({config.suites, config.stop, probe_seconds}, {.library = library}).platforms) {
    if (!platform.devices.empty() && is_simulator(platform.devices.front())) {
      platform.devices.front().library = library;
      return platform.devices.front();
    }
  }
  return std::nullopt;
}

Inventory take_inventory(const Suites& suites, const Stop& stop) {
  const WorkerConfig worker_config = {suites, stop, probe_seconds};
  const IcdRegistry registry = read_icd_registry(loaded_icd_loader());
  std::vector<std::future<Probe>> probes;
  bool names_nvidia = false;
  for (const IcdEntry& driver : registry.entries) {
    probes.push_back(std::async(std::launch::async, probe, worker_config, driver));
    names_nvidia = names_nvidia || driver.library.find("libnvidia-opencl") != std::string::npos;
  }

  Inventory inventory = {.problems = registry.notes};
  // If the loader ignores some drivers, the notes already say how to use them.
  if (probes.empty() && registry.notes.empty()) {
    inventory.problems.push_back(
        fmt::format("there is no .icd file in {}. Install your GPU's OpenCL driver, or "
                    "pocl-opencl-icd for the CPU",
                    registry.folder.string()));
  }
  std::size_t platform_index = 0;
  Strings files;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const IcdEntry& driver = registry.entries[i];
    Probe found = probes[i].get();
    // One driver may be named twice, by its bare name and by a path.
    if (!found.file.empty() && contains(files, found.file)) {
      continue;
    }
    files.push_back(found.file);
    if (!found.problem.empty()) {
      inventory.problems.push_back(driver.origin + ": " + found.problem);
    }
    for (PlatformInfo& platform : found.platforms) {
      if (platform.devices.empty() || !platform.problem.empty()) {
        inventory.problems.push_back(driver.origin + ": " + explain_no_device(platform));
      }
      for (DeviceInfo& device : platform.devices) {
        device.index = fmt::format("{}:{}", platform_index, device.device_in_platform);
        device.library = driver.library;
        inventory.devices.push_back(std::move(device));
      }
      ++platform_index;
    }
  }
  // Containers are often given NVIDIA's library but not the file that names it.
  if (!names_nvidia &&
      ask_about(worker_config, nvidia_library, false).record.status == Status::pass) {
    inventory.problems.push_back(
        fmt::format("{0} is installed, but no .icd file names it. To use it: echo {0} > {1}",
                    nvidia_library, shell_quote((registry.folder / "nvidia.icd").string())));
  }
  return inventory;
}

}  // namespace clvet
