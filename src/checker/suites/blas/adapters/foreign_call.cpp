#include "suites/blas/adapters/foreign_call.hpp"

#include <stdexcept>

#include "harness/c_text.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

ffi_type* describe_type(const Type& type) {
  // cl_float2 and cl_double2, which are aligned to their whole size.
  static std::array<ffi_type*, 3> floats = {&ffi_type_float, &ffi_type_float};
  static std::array<ffi_type*, 3> doubles = {&ffi_type_double, &ffi_type_double};
  static ffi_type float_pair = {8, 8, FFI_TYPE_STRUCT, floats.data()};
  static ffi_type double_pair = {16, 16, FFI_TYPE_STRUCT, doubles.data()};
  if (type.part.size == 2) {
    return &ffi_type_uint16;
  }
  if (type.part.size == 4) {
    return type.is_complex ? &float_pair : &ffi_type_float;
  }
  return type.is_complex ? &double_pair : &ffi_type_double;
}

std::string c_initializer(const Type& type, Number value) {
  if (type.part.size == 2) {
    return fmt::format("{:#06x}", to_half(value.real()));
  }
  return type.is_complex ? fmt::format("{{{{{}, {}}}}}", value.real(), value.imag())
                         : fmt::format("{}", value.real());
}

}  // namespace

std::string c_type_name(const Type& type) {
  return c_name(type.part) + (type.is_complex ? "2" : "");
}

std::string c_list(const std::string& type, const Strings& items) {
  // Unlike a plain compound literal, this is C++ as well.
  return fmt::format("__extension__({{ static {} list[] = {{{}}}; list; }})", type,
                     join(items, ", "));
}

void ForeignCall::add(ffi_type* type, Bytes value, std::string c_type, std::string c_text) {
  types_.push_back(type);
  values_.push_back(storage_.emplace_back(std::move(value)).data());
  c_types_.push_back(std::move(c_type));
  c_texts_.push_back(std::move(c_text));
}

void ForeignCall::add(std::int32_t value) {
  add(&ffi_type_sint32, bytes_of(value), "int", std::to_string(value));
}

void ForeignCall::add(std::size_t value) {
  add(sizeof value == 8 ? &ffi_type_uint64 : &ffi_type_uint32, bytes_of(value), "size_t",
      std::to_string(value));
}

void ForeignCall::add(const void* pointer, std::string c_text) {
  add(&ffi_type_pointer, bytes_of(pointer), "void*", std::move(c_text));
}

void ForeignCall::add_value(const Type& type, Number value) {
  Bytes bytes(type.size());
  type.store(bytes.data(), value);
  const std::string name = c_type_name(type);
  add(describe_type(type), std::move(bytes), name,
      (type.is_complex ? "(" + name + ")" : "") + c_initializer(type, value));
}

std::byte* ForeignCall::add_copy(Bytes bytes, std::string c_text) {
  std::byte* address = storage_.emplace_back(std::move(bytes)).data();
  add(address, std::move(c_text));
  return address;
}

void ForeignCall::add_array(const Type& type, std::span<const Number> values) {
  Bytes bytes(values.size() * type.size());
  Strings items;
  for (std::size_t i = 0; i < values.size(); ++i) {
    type.store(&bytes[i * type.size()], values[i]);
    items.push_back(c_initializer(type, values[i]));
  }
  add_copy(std::move(bytes), c_list(c_type_name(type), items));
}

void ForeignCall::add_array(std::span<const std::size_t> values) {
  Strings items(values.size());
  std::ranges::transform(values, items.begin(), [](auto value) { return std::to_string(value); });
  const auto bytes = std::as_bytes(values);
  add_copy({bytes.begin(), bytes.end()}, c_list("size_t", items));
}

std::string ForeignCall::c_expression(const std::string& address, std::string_view type) const {
  return fmt::format("(({} (*)({}))\n    {})(\n    {})", type, join(c_types_, ", "), address,
                     join(c_texts_, ", "));
}

int ForeignCall::call(Function* function) {
  ffi_sarg status = 0;
  call(function, &ffi_type_sint32, &status);
  return static_cast<int>(status);
}

double ForeignCall::call_for_real(Function* function, const Type& type) {
  alignas(double) std::array<std::byte, sizeof(double)> result{};
  call(function, describe_type(type), result.data());
  return type.load(result.data()).real();
}

void ForeignCall::call(Function* function, ffi_type* result_type, void* result) {
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, static_cast<unsigned>(types_.size()), result_type,
                   types_.data()) != FFI_OK) {
    throw std::logic_error("libffi refused a call's description");
  }
  // libffi may point the entries of large arguments at copies on its stack.
  std::vector<void*> values = values_;
  ffi_call(&interface, function, result, values.data());
}

}  // namespace clvet::blas_suite
