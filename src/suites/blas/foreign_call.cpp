#include "suites/blas/foreign_call.hpp"

#include <ffi.h>

#include <stdexcept>
#include <vector>

#include "numeric/bytes.hpp"

namespace clvet::blas_suite {

template <class Value>
void ForeignCall::add(void* type, Value value) {
  store(arguments_.emplace_back(Argument{type}).value.data(), value);
}

void ForeignCall::add(std::int32_t value) {
  add(&ffi_type_sint32, value);
}

void ForeignCall::add(std::size_t value) {
  add(sizeof value == 8 ? &ffi_type_uint64 : &ffi_type_uint32, value);
}

void ForeignCall::add(float value) {
  add(&ffi_type_float, value);
}

void ForeignCall::add(const void* pointer) {
  add(&ffi_type_pointer, pointer);
}

void ForeignCall::call(void (*function)()) {
  call(function, &ffi_type_void, nullptr);
}

int ForeignCall::call_for_status(void (*function)()) {
  ffi_sarg status = 0;
  call(function, &ffi_type_sint32, &status);
  return static_cast<int>(status);
}

void ForeignCall::call(void (*function)(), void* result_type, void* result) {
  std::vector<ffi_type*> types;
  std::vector<void*> values;
  for (Argument& argument : arguments_) {
    types.push_back(static_cast<ffi_type*>(argument.type));
    values.push_back(argument.value.data());
  }
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()),
                   static_cast<ffi_type*>(result_type), types.data()) != FFI_OK) {
    throw std::logic_error("libffi refused a call's description");
  }
  ffi_call(&interface, function, result, values.data());
}

}  // namespace clvet::blas_suite
