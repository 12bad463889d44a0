// Fits launches to what a built kernel can run with, which may be less than the device's limits and
// is known only after the build.
#pragma once

#include <array>
#include <functional>

#include "cl/program.hpp"
#include "runtime/device_kernels.hpp"

namespace clvet {

// Thrown for `fit` to catch: the kernel cannot run as it was built.
struct KernelTooLarge {
  OpenclError error;
  // The limits to try next. A limit of 0 stays as it is.
  std::size_t items = 0;
  std::size_t local_bytes = 0;
  BuiltKernel* refused = nullptr;
};

// Throws KernelTooLarge if the driver has said that the kernel cannot run in groups of this size.
void require_fit(const DeviceKernels& device, BuiltKernel& kernel, std::size_t group,
                 const GroupLimits& limits);

// Calls `step` with the device's limits, and again with lower ones for as long as it throws
// KernelTooLarge. Since a step may be repeated, only its last launch may write the caller's
// outputs.
//
// No limit is carried from one call to the next. The size of a group decides the order of a sum,
// and a call's result must not depend on what was called before it.
void fit(const DeviceKernels& device, const std::function<void(const GroupLimits&)>& step);

// The `limits` of a tuning::Store::Key: empty for the device's own limits.
std::string name_of_limits(const DeviceKernels& device, const GroupLimits& limits);

// One launch. It keeps a copy of its arguments, and sets them on the shared kernel only when it is
// enqueued.
class KernelCall {
 public:
  void begin(BuiltKernel& kernel, const cl::Grid& grid);
  void add(const void* value, std::size_t size);

  template <class Value>
  void add(const Value& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
    add(&value, sizeof(Value));
  }

  // Throws KernelTooLarge if it is the kernel's first launch, and is refused for its resources.
  void enqueue(cl_command_queue queue, const Events& events);

 private:
  static constexpr std::size_t alignment = 16;

  void set_arguments_and_enqueue(cl_command_queue queue, const Events& events);

  BuiltKernel* kernel_ = nullptr;
  cl::Grid grid_;
  std::size_t count_ = 0;
  std::array<std::size_t, 16> ends_;
  // Every device of the full profile takes at least this many bytes of arguments.
  alignas(alignment) std::array<std::byte, 1024> bytes_;
};

}  // namespace clvet
