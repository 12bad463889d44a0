#include "oracle/compiler/operations.hpp"

#include <algorithm>
#include <bit>

namespace clvet::compiler {
namespace {

__extension__ using UnsignedNumber = unsigned __int128;
using In = const Operands&;

// The product of two ulongs may not fit a Number, but its low 128 bits do.
UnsignedNumber product_bits(Number x, Number y) {
  return static_cast<UnsignedNumber>(x) * static_cast<UnsignedNumber>(y);
}

Number multiply(In in) {
  const auto product = static_cast<Number>(product_bits(in.x, in.y));
  if (!in.type.is_real()) {
    return product;
  }
  require(product % real_unit == 0, "a product has too small a fraction");
  return product / real_unit;
}

Number high_half(In in) {
  return wrapped(in.type, static_cast<Number>(product_bits(in.x, in.y) >> bits_of(in.type)));
}

Number saturated_multiply_add(In in) {
  const bool is_too_large = in.type.kind == 'u' && high_half(in) != 0;
  return is_too_large ? highest(in.type) : saturated(in.type, multiply(in) + in.z);
}

Number multiply_24_bits(In in) {
  const Number low = in.type.kind == 'i' ? -(1 << 23) : 0;
  require(std::min(in.x, in.y) >= low && std::max(in.x, in.y) < low + (1 << 24),
          "an operand has more than 24 bits");
  return represented(in.type, in.x * in.y);
}

// A remainder is unspecified wherever its quotient is.
Number quotient(In in) {
  if (in.y == 0) {
    throw Illegal("a division by zero");
  }
  return represented(in.type, in.x / in.y);
}

// OpenCL C, "Shift Operators": only the low bits of the count matter.
int shift_count(In in) {
  require(in.type != size_type || (in.y >= 0 && in.y < 32), "a shift depends on size_t's width");
  return static_cast<int>(in.y & (bits_of(in.type) - 1));
}

// OpenCL C speaks only of bits here, but C99 6.5.7 does not define it for every signed number.
Number shift_left(In in) {
  require(in.x >= 0, "a negative number is shifted left");
  return in.x << shift_count(in);
}

std::uint64_t bits_of_x(In in) {
  return static_cast<std::uint64_t>(wrapped(integer_type(false, in.type.size), in.x));
}

Number rotate_left(In in) {
  const Number bits = bits_of_x(in);
  const int count = shift_count(in);
  return wrapped(in.type, bits << count | bits >> (bits_of(in.type) - count));
}

Number clamp_between(In in) {
  require(in.y <= in.z, "the bounds of clamp are in the wrong order");
  return std::clamp(in.x, in.y, in.z);
}

Number absolute(Number number) {
  return number < 0 ? -number : number;
}

template <Rounding rounding>
Number to_whole(In in) {
  return rounded(in.x, rounding) * real_unit;
}

using enum Domain;
using enum Yields;

constexpr auto unary_table = std::to_array<Operation>({
    {"-", 1, any, [](In in) { return -in.x; }},
    {"~", 1, integer, [](In in) { return ~in.x; }},
    {"!", 1, integer, [](In in) -> Number { return in.x == 0; }, truth},
});

// Reals are not divided, since OpenCL C lets even an exact quotient be 2.5 ulp off.
constexpr auto binary_table = std::to_array<Operation>({
    {"*", 2, any, multiply, same, 10},
    {"/", 2, integer, quotient, same, 10},
    {"%", 2, integer, [](In in) { return in.x - quotient(in) * in.y; }, same, 10},
    {"+", 2, any, [](In in) { return in.x + in.y; }, same, 9},
    {"-", 2, any, [](In in) { return in.x - in.y; }, same, 9},
    {"<<", 2, integer, shift_left, same, 8},
    {">>", 2, integer, [](In in) { return in.x >> shift_count(in); }, same, 8},
    {"<", 2, any, [](In in) -> Number { return in.x < in.y; }, truth, 7},
    {"<=", 2, any, [](In in) -> Number { return in.x <= in.y; }, truth, 7},
    {">", 2, any, [](In in) -> Number { return in.x > in.y; }, truth, 7},
    {">=", 2, any, [](In in) -> Number { return in.x >= in.y; }, truth, 7},
    {"==", 2, any, [](In in) -> Number { return in.x == in.y; }, truth, 6},
    {"!=", 2, any, [](In in) -> Number { return in.x != in.y; }, truth, 6},
    {"&", 2, integer, [](In in) { return in.x & in.y; }, same, 5},
    {"^", 2, integer, [](In in) { return in.x ^ in.y; }, same, 4},
    {"|", 2, integer, [](In in) { return in.x | in.y; }, same, 3},
    {"&&", 2, integer, [](In in) -> Number { return in.x != 0 && in.y != 0; }, truth, 2},
    {"||", 2, integer, [](In in) -> Number { return in.x != 0 || in.y != 0; }, truth, 1},
});

// OpenCL C, "Integer Functions", and those of "Math Functions" that are correctly rounded.
constexpr auto function_table = std::to_array<Operation>({
    {"abs", 1, integer, [](In in) { return absolute(in.x); }, unsigned_type},
    {"abs_diff", 2, integer, [](In in) { return absolute(in.x - in.y); }, unsigned_type},
    {"add_sat", 2, integer, [](In in) { return saturated(in.type, in.x + in.y); }},
    {"sub_sat", 2, integer, [](In in) { return saturated(in.type, in.x - in.y); }},
    {"hadd", 2, integer, [](In in) { return (in.x + in.y) >> 1; }},
    {"rhadd", 2, integer, [](In in) { return (in.x + in.y + 1) >> 1; }},
    {"min", 2, any, [](In in) { return std::min(in.x, in.y); }},
    {"max", 2, any, [](In in) { return std::max(in.x, in.y); }},
    {"clamp", 3, any, clamp_between},
    {"clz", 1, integer,
     [](In in) -> Number { return std::countl_zero(bits_of_x(in)) - 64 + bits_of(in.type); }},
    {"popcount", 1, integer, [](In in) -> Number { return std::popcount(bits_of_x(in)); }},
    {"rotate", 2, integer, rotate_left},
    {"mul_hi", 2, integer, high_half},
    {"mad_hi", 3, integer, [](In in) { return high_half(in) + in.z; }},
    {"mad_sat", 3, integer, saturated_multiply_add},
    {"mul24", 2, int32, multiply_24_bits},
    {"mad24", 3, int32, [](In in) { return multiply_24_bits(in) + in.z; }},
    {"upsample", 2, integer, [](In in) { return in.x << bits_of(in.type) | in.y; }, twice_as_wide},
    {"bitselect", 3, integer, [](In in) { return (in.x & ~in.z) | (in.y & in.z); }},
    {"fabs", 1, real, [](In in) { return absolute(in.x); }},
    {"fmin", 2, real, [](In in) { return std::min(in.x, in.y); }},
    {"fmax", 2, real, [](In in) { return std::max(in.x, in.y); }},
    {"fma", 3, real, [](In in) { return multiply(in) + in.z; }},
    {"floor", 1, real, to_whole<Rounding::downward>},
    {"ceil", 1, real, to_whole<Rounding::upward>},
    {"trunc", 1, real, to_whole<Rounding::toward_zero>},
    {"rint", 1, real, to_whole<Rounding::nearest_even>},
});

}  // namespace

bool Operation::takes(const ScalarType& type) const {
  if (yields == twice_as_wide && type.size == 8) {
    return false;
  }
  if (domain == int32) {
    return !type.is_real() && type.size == 4;
  }
  return domain == any || type.is_real() == (domain == real);
}

std::span<const Operation> unary_operators() {
  return unary_table;
}

std::span<const Operation> binary_operators() {
  return binary_table;
}

std::span<const Operation> lanewise_functions() {
  return function_table;
}

}  // namespace clvet::compiler
