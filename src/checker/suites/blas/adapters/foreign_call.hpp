#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "numeric/bytes.hpp"
#include "oracle/blas/number.hpp"
#include "text/strings.hpp"

namespace clvet::blas_suite {

// "cl_half", "cl_float2", and a C initializer of that type.
std::string c_type_name(const blas_oracle::Type& type);
std::string c_initializer(const blas_oracle::Type& type, blas_oracle::Number value);

// A call of a C function whose parameters are known only at run time. It lets one table row serve
// every library, where a typed call would need a declaration for each routine, type and library.
class ForeignCall {
 public:
  using Function = void();

  void add(std::int32_t value);
  void add(std::size_t value);
  // `c_text` is how a reproducer writes it.
  void add(const void* pointer, std::string c_text = "NULL");
  void add_value(const blas_oracle::Type& type, blas_oracle::Number value);
  // Adds the address of a copy that lives as long as the call, and returns that.
  std::byte* add_copy(Bytes bytes, std::string c_text);

  // For a function that returns an int, or nothing.
  int call(Function* function);
  // For one that returns a float or a double.
  double call_for_real(Function* function, const blas_oracle::Type& type);

  // The call as a C expression, given one for the function's address.
  std::string c_expression(const std::string& address, std::string_view type = "int") const;

 private:
  void add(void* type, Bytes value, std::string c_type, std::string c_text);
  void call(Function* function, void* result_type, void* result);

  std::deque<Bytes> storage_;
  std::vector<void*> types_;
  std::vector<void*> values_;
  Strings c_types_;
  Strings c_texts_;
};

}  // namespace clvet::blas_suite
