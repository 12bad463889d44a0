// The scalar types of OpenCL C. Every suite, oracle and reproducer takes its types from this table.
#pragma once

#include <array>

#include "numeric/bytes.hpp"
#include "numeric/floats.hpp"

namespace clvet {

struct ScalarType {
  std::string_view name;  // in OpenCL C
  char kind;              // 'i', 'u' or 'f', as in NumPy
  std::size_t size;

  bool operator==(const ScalarType&) const = default;

  bool is_real() const { return kind == 'f'; }
  // A double does not hold all of its values.
  bool is_wide_integer() const { return !is_real() && size == 8; }
  // Of a real type.
  constexpr FloatFormat format() const {
    return size == 2 ? binary16 : (size == 4 ? binary32 : binary64);
  }
  // The doubles that lie among its finite values.
  Interval range() const;

  Exact load_exact(const std::byte* address) const;
  // Rounds a wide integer.
  double load(const std::byte* address) const;
  // A real type rounds to nearest. False if an integer type has no such value.
  bool store(std::byte* address, double number) const;
  // An integer with its sign extended, or the bits of a real; and the reverse, which wraps.
  std::uint64_t load_bits(const std::byte* address) const;
  void store_bits(std::byte* address, std::uint64_t bits) const;

  // The value of this type that `value` converts to. An integer type saturates and takes NaN to 0.
  Exact round(Exact value, Rounding rounding) const;
};

namespace scalar {

constexpr ScalarType i8 = {"char", 'i', 1};
constexpr ScalarType u8 = {"uchar", 'u', 1};
constexpr ScalarType i16 = {"short", 'i', 2};
constexpr ScalarType u16 = {"ushort", 'u', 2};
constexpr ScalarType i32 = {"int", 'i', 4};
constexpr ScalarType u32 = {"uint", 'u', 4};
constexpr ScalarType i64 = {"long", 'i', 8};
constexpr ScalarType u64 = {"ulong", 'u', 8};
constexpr ScalarType f16 = {"half", 'f', 2};
constexpr ScalarType f32 = {"float", 'f', 4};
constexpr ScalarType f64 = {"double", 'f', 8};
inline constexpr std::array all = {i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64};

// The host's, for the arguments of API calls.
constexpr ScalarType size = {"size_t", 'u', sizeof(std::size_t)};

// Null if there is none.
const ScalarType* find(char kind, std::size_t bytes);

}  // namespace scalar

}  // namespace clvet
