// OpenCL C, "Operators".
#include "oracle/builtin/functions/table.hpp"
#include "oracle/builtin/precise.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound operator_bound = {Basis::spec, "OpenCL C, \"Operators\""};

// Unsigned arithmetic wraps, and a signed overflow is undefined (C99, 6.2.5 and 6.5).
Reference integer_result(const Arguments& a, Int128 value) {
  const ScalarType& type = a.overload.result();
  const Exact result = wrapped(type, value);
  return type.kind == 'i' && static_cast<Int128>(result) != value ? undefined() : result;
}

ReferenceFunction of_integers(Int128 (*operation)(Int128 x, Int128 y)) {
  return [=](const Arguments& a) {
    const bool is_binary = a.overload.operands.size() > 1;
    return integer_result(a, operation(integer(a, 0), is_binary ? integer(a, 1) : 0));
  };
}

// The product of two ulongs does not fit an Int128, but its low bits do.
Int128 low_product(Int128 x, Int128 y) {
  return static_cast<Int128>(static_cast<Uint128>(x) * static_cast<Uint128>(y));
}

Reference integer_quotient(const Arguments& a) {
  return integer(a, 1) == 0 ? undefined() : integer_result(a, integer(a, 0) / integer(a, 1));
}

Reference integer_remainder(const Arguments& a) {
  return integer_quotient(a).is_defined ? integer_result(a, integer(a, 0) % integer(a, 1))
                                        : undefined();
}

// The count is taken modulo the bits of the promoted type.
Reference shifted(const Arguments& a, bool to_left) {
  const ScalarType& type = a.overload.result();
  const auto count = static_cast<int>(a.values[1] % static_cast<Bits>(bit_count(type)));
  return wrapped(type, to_left ? integer(a, 0) << count : integer(a, 0) >> count);
}

ReferenceFunction of_reals(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [=](const Arguments& a) { return precisely(operation, a.x(), a.y()); };
}

Function comparison(const char* name, const char* expression, bool (*holds)(Exact x, Exact y)) {
  return {name,
          "bool(T, T)",
          [=](const Arguments& a) { return truth(a, holds(a.x(), a.y())); },
          {},
          expression};
}

Table real_operators() {
  constexpr Limits division = {1, 2.5, 0, 1, 3};
  return {
      {"add", "T(T, T)", of_reals(mpfr_add), {}, "x + y"},
      {"subtract", "T(T, T)", of_reals(mpfr_sub), {}, "x - y"},
      {"multiply", "T(T, T)", of_reals(mpfr_mul), {}, "x * y"},
      {"divide", "T(T, T)", of_reals(mpfr_div), division, "x / y"},
      {"reciprocal", "T(T)", [](const Arguments& a) { return precisely(mpfr_div, 1, a.x()); },
       division, "1 / x"},
      {"negate", "T(T)", [](const Arguments& a) { return -a.x(); }, {}, "-x"},
  };
}

Table integer_operators() {
  const auto unary = [](const char* name, const char* expression, Int128 (*apply)(Int128, Int128)) {
    return Function{name, "promoted(T)", of_integers(apply), {}, expression};
  };
  const auto binary = [](const char* name, const char* expression,
                         Int128 (*apply)(Int128, Int128)) {
    return Function{name, "promoted(T, T)", of_integers(apply), {}, expression};
  };
  return {
      binary("add", "x + y", [](Int128 x, Int128 y) { return x + y; }),
      binary("subtract", "x - y", [](Int128 x, Int128 y) { return x - y; }),
      binary("multiply", "x * y", low_product),
      {"divide", "promoted(T, T)", integer_quotient, {}, "x / y"},
      {"modulo", "promoted(T, T)", integer_remainder, {}, "x % y"},
      unary("negate", "-x", [](Int128 x, Int128) { return -x; }),
      {"increment", "T(T)", of_integers([](Int128 x, Int128) { return x + 1; }), {}, "++x"},
      {"decrement", "T(T)", of_integers([](Int128 x, Int128) { return x - 1; }), {}, "--x"},
      binary("bit_and", "x & y", [](Int128 x, Int128 y) { return x & y; }),
      binary("bit_or", "x | y", [](Int128 x, Int128 y) { return x | y; }),
      binary("bit_xor", "x ^ y", [](Int128 x, Int128 y) { return x ^ y; }),
      unary("bit_not", "~x", [](Int128 x, Int128) { return ~x; }),
  };
}

Table shift_operator(const char* name, const char* expression, bool to_left) {
  return with_scalar_form({name,
                           "promoted(T, T)",
                           [=](const Arguments& a) { return shifted(a, to_left); },
                           {},
                           expression},
                          "T(T, T:1)");
}

Table comparisons() {
  return {
      comparison("equal", "x == y", [](Exact x, Exact y) { return x == y; }),
      comparison("not_equal", "x != y", [](Exact x, Exact y) { return x != y; }),
      comparison("less", "x < y", [](Exact x, Exact y) { return x < y; }),
      comparison("less_equal", "x <= y", [](Exact x, Exact y) { return x <= y; }),
      comparison("greater", "x > y", [](Exact x, Exact y) { return x > y; }),
      comparison("greater_equal", "x >= y", [](Exact x, Exact y) { return x >= y; }),
      comparison("logical_and", "x && y", [](Exact x, Exact y) { return x != 0 && y != 0; }),
      comparison("logical_or", "x || y", [](Exact x, Exact y) { return x != 0 || y != 0; }),
      {"logical_not", "bool(T)", [](const Arguments& a) { return truth(a, a.x() == 0); }, {}, "!x"},
  };
}

}  // namespace

void add_operators(Table& table) {
  add_rows(table, real_types(), ulp_bound, real_operators());
  for (const Table& rows : {integer_operators(), shift_operator("shift_left", "x << y", true),
                            shift_operator("shift_right", "x >> y", false)}) {
    add_rows(table, integer_types(), operator_bound, rows);
  }
  add_rows(table, all_types(), operator_bound, comparisons());
}

}  // namespace clvet::builtin
