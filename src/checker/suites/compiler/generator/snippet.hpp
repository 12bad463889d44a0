// The text of an expression, with what is known of its value. The functions here combine snippets
// only in ways that are defined for every value in their ranges.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

// Of whole numbers, with both ends. The generator's reals are whole numbers too.
struct Range {
  Number low = 0;
  Number high = 0;

  bool holds(const Range& inner) const { return inner.low >= low && inner.high <= high; }
  Number magnitude() const { return std::max(-low, high); }
  Range hull(const Range& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

// All that an expression of this type may be. For a real, it is well within what stays exact.
Range widest_range(const ScalarType& type);
// What an element, a member or a parameter of this type holds.
Range usual_range(const ScalarType& type);

struct Snippet {
  std::string text;  // it can be an operand of anything
  Type type;
  Range range = {};        // of every lane
  bool is_uniform = true;  // it is the same for all the work-items of a group
};

using Snippets = std::vector<Snippet>;

Type with_scalar(const Type& type, const ScalarType& scalar);
Type unsigned_form(const Type& type);

Snippet literal(const Type& type, Number number);
// `form` has a {} for each operand, and no more than three.
Snippet compose(std::string_view form, const Snippets& operands, const Type& type, Range range);
// The operands have one type, which the result has too, even if C promotes it.
Snippet infix(const Snippet& a, std::string_view sign, const Snippet& b, Range range);
Snippet call(std::string_view function, const Snippets& arguments, const Type& type, Range range);

// Masks or divides it, unless it lies within `range` already. That must hold 0 and 1.
Snippet confined(const Snippet& value, Range range);
// To a type with as many lanes. An integer that does not fit keeps its low bits.
Snippet convert(const Snippet& value, const ScalarType& to);

// The exact range of `a` + - or * `b`, whether or not their type holds it.
Range range_of(const Range& a, char sign, const Range& b);
// + - or *. Where a signed result could overflow it is computed as unsigned if `may_wrap`, or else
// from confined operands.
Snippet arithmetic(const Snippet& a, char sign, const Snippet& b, bool may_wrap);

}  // namespace clvet::compiler
