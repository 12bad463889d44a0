#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cl/program.hpp"
#include "cl/query.hpp"
#include "record/protocol.hpp"

namespace clvet {

// What the OpenCL loader shows this process.
std::vector<PlatformInfo> list_platforms();

// Oclgrind, whose reports SimulatorLog reads.
bool is_simulator(const DeviceInfo& device);

// The device under test, with a context of its own and an in-order queue.
class Device {
 public:
  explicit Device(const DeviceInfo& info);

  cl_device_id id() const { return id_; }
  cl_context context() const { return context_.get(); }
  cl_command_queue queue() const { return queue_.get(); }
  cl::KernelCache& kernels() { return kernels_; }

  template <class Value>
  Value info(cl_device_info key) const {
    return cl::query<Value>(clGetDeviceInfo, id_, key);
  }
  bool is_embedded() const;
  bool has_extension(std::string_view name) const;
  // 120 for OpenCL 1.2.
  int version() const;
  // Whether it reports any access outside a buffer by itself. A guard zone would hide a stray read
  // from such a device, so its buffers get none.
  bool is_simulator() const { return is_simulator_; }

  // Throws Skip for a size beyond the device's limit.
  void require_allocation(std::size_t size) const;
  cl::Memory allocate(std::size_t size) const;
  // Both block.
  void write(cl_mem buffer, std::size_t offset, std::span<const std::byte> bytes) const;
  void read(cl_mem buffer, std::size_t offset, std::span<std::byte> bytes) const;
  void finish() const;

  // Throws the OpenclError of a device that no longer takes the simplest work.
  void require_alive() const;

 private:
  cl_device_id id_;
  cl::Context context_;
  cl::Queue queue_;
  cl::KernelCache kernels_;
  bool is_simulator_;
};

}  // namespace clvet
