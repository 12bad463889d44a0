// The element types of BLAS.
#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "numeric/scalar.hpp"

namespace clvet::blas_oracle {

// Holds an element of any type exactly.
using Number = std::complex<double>;

// What the oracle computes in. Its range holds the square of any double.
using Wide = Exact;

// The size of a number in BLAS, and in every bound here.
inline double magnitude(Number value) {
  return std::abs(value.real()) + std::abs(value.imag());
}

inline bool is_finite(Number value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

struct Type {
  std::string_view name;
  char letter;  // in the names of routines
  ScalarType part;
  bool is_complex;
  // A mixed type gives the letters of its first operands' types. The rest describes its output.
  std::string_view inputs = {};

  bool is_mixed() const { return !inputs.empty(); }
  const Type& of_operand(std::size_t index) const;
  std::size_t size() const { return part.size * (is_complex ? 2 : 1); }
  int max_exponent() const { return 1 - part.format().min_exponent; }
  const Type& real() const;

  Number load(const std::byte* address) const {
    return {part.load(address), is_complex ? part.load(address + part.size) : 0};
  }

  // Rounds to nearest; a real type drops the imaginary part.
  void store(std::byte* address, Number value) const {
    // An index cannot hold the poison values, so it gets a number that no call can return.
    if (!part.store(address, value.real())) {
      part.store_bits(address, 0xBAD0'BAD0);
    }
    if (is_complex) {
      part.store(address + part.size, value.imag());
    }
  }

  Number round(Number value) const {
    std::array<std::byte, sizeof(Number)> bytes{};
    store(bytes.data(), value);
    return load(bytes.data());
  }
};

inline constexpr std::array<Type, 9> types = {{{"f16", 'H', scalar::f16, false},
                                               {"f32", 'S', scalar::f32, false},
                                               {"f64", 'D', scalar::f64, false},
                                               {"c32", 'C', scalar::f32, true},
                                               {"c64", 'Z', scalar::f64, true},
                                               {"f16_f16_f32", 'M', scalar::f32, false, "HH"},
                                               {"f16_f32_f32", 'X', scalar::f32, false, "HS"},
                                               {"f16_f32", 'W', scalar::f32, false, "H"},
                                               {"f32_f16", 'N', scalar::f16, false, "S"}}};

inline const Type& Type::of_operand(std::size_t index) const {
  return index < inputs.size() ? *std::ranges::find(types, inputs[index], &Type::letter) : *this;
}

inline const Type& Type::real() const {
  return types.at(part.size / 4);
}

// The type of the index that amax, amin, max and min write.
inline constexpr Type index_type = {"u32", 'i', scalar::u32, false};

// The numbers within `error` of `value`, or only `value` if that is not finite.
inline Allowed within(Wide value, Wide error) {
  if (!std::isfinite(value)) {
    return Allowed::exactly(static_cast<double>(value));
  }
  return Allowed::between(static_cast<double>(value - error), static_cast<double>(value + error));
}

// "3", "(3, -0.5)".
inline std::string describe(Number value, bool is_complex) {
  const std::string real = describe_number(value.real());
  return is_complex ? "(" + real + ", " + describe_number(value.imag()) + ")" : real;
}

// The bound on the relative error of a product of `count` factors 1 + d, each with |d| <= unit.
inline double gamma(std::size_t count, double unit) {
  const double sum = static_cast<double>(count) * unit;
  return sum < 1 ? sum / (1 - sum) : std::numeric_limits<double>::infinity();
}

}  // namespace clvet::blas_oracle
