// The values of a test file's expressions: doubles, and integers that stay exact beyond 2^53.
#pragma once

#include <cstdint>
#include <string>

#include "numeric/scalar.hpp"

namespace clvet::user_suite {

// An operation on integers gives an integer, and any other gives a real. The functions throw
// std::domain_error for an operand that they cannot take.
class Number {
 public:
  __extension__ using Wide = __int128;

  Number(double real = 0) : real_(real) {}
  static Number integer(Wide value);
  // Decimal or hexadecimal digits give an integer. `end` is set as strtod sets it.
  static Number parse(const char* text, char** end);
  static Number load(const ScalarType& type, const std::byte* address);

  double real() const { return real_; }
  bool is_true() const { return form_ == Form::real ? real_ != 0 : bits_ != 0 || real_ != 0; }
  bool is_integer() const { return form_ == Form::integer; }
  // Whether it is an integer, or a real that is small enough to stand for just one.
  bool is_whole() const;
  // These need a whole number. The last also takes one that has overflowed.
  Wide whole() const;
  Wide low_bits() const;
  // Returns false if an integer type has no such value.
  bool store(const ScalarType& type, std::byte* address) const;
  std::string str() const;

  Number operator-() const;
  Number operator+(const Number& other) const;
  Number operator-(const Number& other) const;
  Number operator*(const Number& other) const;
  Number operator/(const Number& other) const;
  Number operator%(const Number& other) const;
  Number operator&(const Number& other) const;
  Number operator|(const Number& other) const;
  Number operator<<(const Number& other) const;
  Number operator>>(const Number& other) const;
  bool operator<(const Number& other) const;
  bool operator==(const Number& other) const;

  Number exclusive_or(const Number& other) const;
  Number power(const Number& exponent) const;
  // The quotient, rounded toward zero as in C.
  Number quotient(const Number& divisor) const;
  // The upper 64 bits of a product.
  Number high_product(const Number& other) const;
  // Converts as a cast in C does: a real loses its fraction, and the result wraps.
  Number cast(const ScalarType& type) const;
  // Applies floor or the like.
  Number rounded(double (*round)(double)) const;

 private:
  // Of a result beyond 127 bits the low 128 are kept, which is all that a cast or a mask needs.
  enum class Form : std::uint8_t { real, integer, overflowed };

  Number exactly(const Number& other, double real, Wide bits, bool has_overflowed) const;
  Number bitwise(const Number& other, Wide bits) const;
  bool are_integers(const Number& other) const { return is_integer() && other.is_integer(); }

  Wide bits_ = 0;
  double real_ = 0;  // of an integer too: the nearest double, with the sign that a zero would have
  Form form_ = Form::real;
};

}  // namespace clvet::user_suite
