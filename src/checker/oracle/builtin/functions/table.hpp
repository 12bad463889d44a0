// What the families of the table share.
#pragma once

#include "oracle/builtin/function.hpp"

namespace clvet::builtin {

using Table = std::vector<Function>;
using Types = std::vector<ScalarType>;
using ReferenceFunction = std::function<Reference(const Arguments&)>;

// These hold any sum of two 64-bit integers, and any product of two that have their signedness.
__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

inline Types real_types() {
  return {scalar::f16, scalar::f32, scalar::f64};
}

inline Types integer_types() {
  return {scalar::i8,  scalar::u8,  scalar::i16, scalar::u16,
          scalar::i32, scalar::u32, scalar::i64, scalar::u64};
}

inline Types all_types() {
  return {scalar::all.begin(), scalar::all.end()};
}

constexpr Bound ulp_bound = {Basis::spec, "OpenCL C, \"Relative Error as ULPs\""};
constexpr Bound edge_case_bound = {Basis::spec, "OpenCL C, \"Edge Case Behavior\""};
constexpr Bound unbounded_function_bound = {
    Basis::policy, "docs/builtin-bounds.md, \"Functions without a limit\""};

// Adds the rows. They get the types and the bound, unless they have their own.
void add_rows(Table& table, const Types& types, const Bound& bound, Table rows);

// A row for the function as it is, and one for vectors with the scalar operands of `signature`.
Table with_scalar_form(Function function, std::string signature);

// For a function that is never zero, or that promises no sign for a zero.
Function without_zeros(Function function);

Reference undefined();
// For a result with an error that the function's limits do not give.
Reference within(Exact value, const Tolerance& tolerance, const Bound* bound = nullptr);
Reference prescribed(Exact value);
// For a special operand whose result the specification leaves to the usual limit.
Reference unprescribed(Exact value);
Reference either(Exact value, Exact other);
// 1 for a scalar and -1 for a vector, or 0.
Reference truth(const Arguments& arguments, bool holds);

// An integer operand of a function that works lane by lane.
Int128 integer(const Arguments& arguments, std::size_t operand);
// The value of an integer type that has the low bits of `value`.
Exact wrapped(const ScalarType& type, Int128 value);
inline int bit_count(const ScalarType& type) {
  return static_cast<int>(8 * type.size);
}

void add_math_functions(Table& table);
void add_operators(Table& table);
// It derives its rows from those of the two families above.
void add_relaxed_functions(Table& table);
void add_common_functions(Table& table);
void add_geometric_functions(Table& table);
void add_integer_functions(Table& table);
void add_relational_functions(Table& table);
void add_conversions(Table& table);
void add_loads_and_stores(Table& table);

}  // namespace clvet::builtin
