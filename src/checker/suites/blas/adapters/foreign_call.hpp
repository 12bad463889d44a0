#pragma once

#include <ffi.h>

#include <cstdint>
#include <deque>
#include <vector>

#include "suites/blas/routine.hpp"
#include "text/strings.hpp"

namespace clvet::blas_suite {

// "cl_half", "cl_float2".
std::string c_type_name(const Type& type);
// A C expression for the address of an array.
std::string c_list(const std::string& type, const Strings& items);

// A call of a C function whose parameters are known only at run time. It lets one table row serve
// every library, where a typed call would need a declaration for each routine, type and library.
class ForeignCall {
 public:
  using Function = void();

  void add(std::int32_t value);
  void add(std::size_t value);
  // `c_text` is how a reproducer writes it.
  void add(const void* pointer, std::string c_text = "NULL");
  void add_value(const Type& type, Number value);
  // These add the address of a copy that lives as long as the call.
  std::byte* add_copy(Bytes bytes, std::string c_text);
  void add_array(const Type& type, std::span<const Number> values);
  void add_array(std::span<const std::size_t> values);

  // For a function that returns an int, or nothing.
  int call(Function* function);
  // For one that returns a float or a double.
  double call_for_real(Function* function, const Type& type);

  // The call as a C expression, given one for the function's address.
  std::string c_expression(const std::string& address, std::string_view type = "int") const;

 private:
  void add(ffi_type* type, Bytes value, std::string c_type, std::string c_text);
  void call(Function* function, ffi_type* result_type, void* result);

  std::deque<Bytes> storage_;
  std::vector<ffi_type*> types_;
  std::vector<void*> values_;
  Strings c_types_;
  Strings c_texts_;
};

}  // namespace clvet::blas_suite
