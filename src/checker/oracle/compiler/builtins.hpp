// The built-in functions that are not rows of operations.hpp: their names and their types.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

// The name of a conversion, taken apart: "convert_int4_sat_rtp".
struct Conversion {
  Type type;
  bool saturates = false;
  Rounding rounding = Rounding::toward_zero;

  static std::optional<Conversion> named(std::string_view name);
};

// The operation that "atomic_add" or "sub_group_reduce_min" combines values with. Null for a
// function that has none, such as atomic_xchg and sub_group_broadcast.
const Operation* combining_operation(std::string_view name);

// Sets the `callee`, `type`, `operation` and `has_effects` of a call whose arguments have their
// types. Throws Illegal. The arguments of an overloaded function must match exactly, since a
// conversion could make the call ambiguous.
void check_builtin_call(Node& call);

// The type of `operation`'s result for vectors of `lanes` of `operands`.
Type result_type(const Operation& operation, const ScalarType& operands, std::size_t lanes);

// What an array becomes where a value is needed.
Type decayed(const Type& type);

}  // namespace clvet::compiler
