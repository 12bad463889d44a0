// The operators and built-in functions that work lane by lane, one row each.
#pragma once

#include <span>

#include "oracle/compiler/numbers.hpp"

namespace clvet::compiler {

// The scalar types that an operation takes.
enum class Domain { any, integer, int32, real };

// The type of a result, given that of the operands.
enum class Yields {
  same,
  unsigned_type,
  twice_as_wide,  // the second operand is then unsigned
  truth,          // 1 as an int, or -1 in each lane of a vector
};

// The operands of one lane.
struct Operands {
  const ScalarType& type;
  Number x;
  Number y = 0;
  Number z = 0;
};

struct Operation {
  std::string_view name;
  std::size_t arity;
  Domain domain;
  // The exact result, which `represented` then wraps or refuses. Throws Illegal.
  Number (*exact)(const Operands&);
  Yields yields = Yields::same;
  int precedence = 0;  // of a binary operator: the higher, the tighter it binds

  bool takes(const ScalarType& type) const;
  bool is_shift() const { return name == "<<" || name == ">>"; }
  bool is_logical() const { return name == "&&" || name == "||"; }
};

std::span<const Operation> unary_operators();
std::span<const Operation> binary_operators();
std::span<const Operation> lanewise_functions();

}  // namespace clvet::compiler
