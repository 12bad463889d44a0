// A child of fork inherits its parent's OpenCL driver without the driver's threads, so a call that
// waited for the device there would wait for ever.
#pragma once

#include <atomic>

namespace clvet::compat {

// Must be called before this library's first OpenCL call.
void note_use_of_opencl() noexcept;

// Whether this process was forked from one that had started an OpenCL driver, through this library
// or by itself.
bool has_inherited_driver();

// One function of the BLAS that the program would call without this library.
class HostFunction {
 public:
  explicit constexpr HostFunction(const char* name) : name_(name) {}

  // Null unless the driver is inherited and another loaded library has the function.
  template <class Function>
  Function* in_forked_child() {
    return has_inherited_driver() ? reinterpret_cast<Function*>(address()) : nullptr;
  }

 private:
  void* address();

  const char* name_;
  std::atomic<void*> address_ = nullptr;
};

}  // namespace clvet::compat
