// Oclgrind as a second device, for the cases that run there whatever device is tested.
#pragma once

#include <optional>
#include <string>

#include "runner/drivers.hpp"

namespace clvet {

struct Simulator {
  std::optional<DeviceInfo> device;
  std::string absence;  // why there is none
};

// It looks where Oclgrind is usually installed, since few systems have an .icd file for it. Throws
// UsageError if CLVET_OCLGRIND names a library that is not Oclgrind's.
Simulator find_simulator(const WorkerConfig& config, const Inventory& inventory);

// For its workers: a shorter time limit, and the room that real devices have.
WorkerConfig simulator_config(WorkerConfig config, bool is_full);
Environment simulator_environment();

}  // namespace clvet
