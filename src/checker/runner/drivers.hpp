#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "runner/worker.hpp"

namespace clvet {

// This machine lacks a device or a library that the run needs. The exit status is 3.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Inventory {
  std::vector<DeviceInfo> devices;
  // Why an installed driver gave no device, with the remedy if there is one.
  Strings problems;

  // The text of `clvet devices`.
  std::string describe() const;

  // `choice` is part of a name, "gpu", "cpu", "P:D", or empty for the first GPU or else the first
  // device. Throws UsageError or CannotRun.
  DeviceInfo choose(const std::string& choice) const;
};

// Probes each installed driver in a process of its own.
Inventory take_inventory(const Suites& suites, const Stop& stop);

// The simulator that this library offers, if it loads and offers one.
std::optional<DeviceInfo> probe_simulator(const WorkerConfig& config, const std::string& library);

}  // namespace clvet
