#include "compat/arguments.hpp"

#include <CL/cl_half.h>

#include <cstring>

#include "blas/operands.hpp"

namespace clvet::compat {
namespace {

template <class Value>
Value load(const void* address) {
  Value value;
  std::memcpy(&value, address, sizeof(value));
  return value;
}

}  // namespace

std::size_t size_of(Type type) {
  return blas::info_of(type).bytes();
}

bool is_complex(Type type) {
  return type == Type::c32 || type == Type::c64;
}

Scalar number(const void* address, Type type) noexcept {
  switch (type) {
    case Type::f16:
      return cl_half_to_float(load<cl_half>(address));
    case Type::f32:
    case Type::f16_f16_f32:
    case Type::f16_f32_f32:
      return load<float>(address);
    case Type::f64:
      return load<double>(address);
    case Type::c32:
      return load<std::complex<float>>(address);
    case Type::c64:
      break;
  }
  return load<Scalar>(address);
}

Arguments::Arguments(const char* routine_name, Type element_type) noexcept
    : routine(routine_name), type(element_type) {}

Arguments::~Arguments() = default;

void Arguments::layout(int code) noexcept {
  using enum blas::Layout;
  call.layout = is_second(code, 101, "a layout is 101 or 102") ? column_major : row_major;
}

void Arguments::triangle(int code) noexcept {
  using enum blas::Triangle;
  call.triangle = is_second(code, 121, "a triangle is 121 or 122") ? lower : upper;
}

void Arguments::diagonal(int code) noexcept {
  using enum blas::Diagonal;
  call.diagonal = is_second(code, 131, "a diagonal is 131 or 132") ? unit : stored;
}

void Arguments::side(int code) noexcept {
  using enum blas::Side;
  call.side = is_second(code, 141, "a side is 141 or 142") ? right : left;
}

void Arguments::transpose(int code) noexcept {
  using enum blas::classic::Transpose;
  require(code >= code::no_transpose && code <= code::conjugate_transpose,
          "a transposition is 111, 112 or 113");
  const auto transposed = code == code::plain_transpose ? plain : conjugate;
  call.transposes[transposes_++] = code == code::no_transpose ? none : transposed;
}

void Arguments::require(bool is_legal, const char* rule) noexcept {
  ++position_;
  if (!is_legal && !refusal) {
    refusal = {position_, rule};
  }
}

bool Arguments::is_second(int code, int first, const char* rule) noexcept {
  require(code == first || code == first + 1, rule);
  return code != first;
}

}  // namespace clvet::compat
