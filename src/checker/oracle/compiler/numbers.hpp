// The values of the interpreter. It does no floating-point arithmetic, and refuses every result
// that OpenCL C leaves undefined, leaves to the implementation, or would have to round.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "numeric/scalar.hpp"

namespace clvet::compiler {

// Thrown for a kernel that has no one right result, or that is outside the subset of OpenCL C in
// docs/compiler.md.
class Illegal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Illegal unless `holds`.
inline void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw Illegal(otherwise);
  }
}

// An integer is itself. A float or a double is a whole multiple of 1 / real_unit.
__extension__ using Number = __int128;
constexpr Number real_unit = 1 << 16;

// The scalars of an object, in the order of their declaration and with no padding.
using Value = std::vector<Number>;

constexpr ScalarType bool_type = {"bool", 'b', 1};
// It has 32 or 64 bits, so it may hold only what both widths agree on: 0 to 2^31 - 1.
constexpr ScalarType size_type = {"size_t", 'z', 8};

// Null for any other name, and for half.
const ScalarType* scalar_named(std::string_view name);
const ScalarType& integer_type(bool is_signed, std::size_t size);

constexpr int bits_of(const ScalarType& type) {
  return static_cast<int>(8 * type.size);
}

// Of an integer type.
Number lowest(const ScalarType& type);
Number highest(const ScalarType& type);
// The integer of that type with the same low bits.
Number wrapped(const ScalarType& type, Number number);
Number saturated(const ScalarType& type, Number number);

// The result of an operation whose exact value is `number`. An unsigned type wraps.
Number represented(const ScalarType& type, Number number);
// As a cast does it.
Number converted(const ScalarType& from, const ScalarType& to, Number number);
// The whole number that a real rounds to.
Number rounded(Number real, Rounding rounding);

Exact exact_value(const ScalarType& type, Number number);

struct Literal {
  ScalarType type;
  Number value;
};

// "5", "0xffu", "5UL", "1.5f", "INT_MIN".
Literal parse_literal(std::string_view text);
bool is_named_constant(std::string_view word);
// An expression of exactly this type: "-5", "(uchar)200", "LONG_MAX".
std::string spell(const ScalarType& type, Number number);

}  // namespace clvet::compiler
