#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace clvet::blas_suite {

// A call of a C function whose parameters are known only at run time. It lets one table row serve
// every library, where a typed call would need a declaration for each routine, type and library.
class ForeignCall {
 public:
  void add(std::int32_t value);
  void add(std::size_t value);
  void add(float value);
  void add(const void* pointer);

  void call(void (*function)());
  int call_for_status(void (*function)());

 private:
  struct Argument {
    void* type;
    alignas(16) std::array<std::byte, 16> value;
  };

  template <class Value>
  void add(void* type, Value value);
  void call(void (*function)(), void* result_type, void* result);

  std::deque<Argument> arguments_;
};

}  // namespace clvet::blas_suite
