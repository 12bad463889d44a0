// Launches whose buffers are shared virtual memory, and may hold pointers to each other.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Whether the file gives an `svm_address`, and the device can follow it. The simulator has no
// shared virtual memory, and gets buffers. Throws Skip for any other device that has none.
bool runs_in_svm(const Device& device, const FileProblem& problem);

// Throws Skip if these bytes point to an `svm_address`, which a buffer cannot stand in for.
void require_no_pointers(const FileProblem& problem, const Bytes& bytes);

// Steps of a script that keep arrays in shared virtual memory. Pointers have the file's addresses
// on the host, and those of the new allocations on the device.
class SvmAllocations {
 public:
  SvmAllocations(Script& script, const FileProblem& problem);

  bool has(std::size_t storage) const { return allocations_.contains(storage); }

  // Each of these adds steps. Every `allocate` comes before any of the last four.
  void allocate(std::size_t storage, const DeviceArray& array);
  void set_argument(const Term& kernel, cl_uint position, const Slot& slot);
  // Lets the kernel reach the allocations that are not its arguments.
  void share_with(const Term& kernel);
  void relocate(Block& value);
  void upload(std::size_t storage, DeviceArray& array);
  void download(std::size_t storage, DeviceArray& array);

 private:
  struct Allocation {
    Term whole;
    std::size_t guard;
  };

  void move_pointers(const std::string& c_bytes, std::span<std::byte> bytes, const Block& from,
                     const Block& to);

  Script& script_;
  std::vector<std::size_t> targets_;  // the slots with an address, in the order of the three blocks
  const Block& file_addresses_;
  const Block& sizes_;
  Block& device_addresses_;
  std::map<std::size_t, Allocation> allocations_;  // by storage
};

}  // namespace clvet::user_suite
