// Random expressions. None has an effect, and each is defined for any values of its variables.
#pragma once

#include "suites/compiler/generator/choices.hpp"
#include "suites/compiler/generator/scope.hpp"

namespace clvet::compiler {

struct Wanted {
  int depth = 2;
  bool is_uniform = false;  // if not, the result may still be
  bool is_constant = false;

  Wanted deeper() const { return {depth - 1, is_uniform, is_constant}; }
};

class ExpressionGenerator {
 public:
  using TypeFilter = std::function<bool(const Type&)>;
  using VariableFilter = std::function<bool(const Variable&)>;

  ExpressionGenerator(Choices& choices, Scope& scope) : choices_(choices), scope_(scope) {}

  // Of exactly this numeric type.
  Snippet value(const Type& type, Wanted wanted);
  // The same, but seldom a constant, which the front end would fold before any optimizer saw it.
  Snippet varying(const Type& type, Wanted wanted);
  Snippet constant(const Type& type);
  // A call of one of the kernel's built-in functions, if that has a form for its types.
  std::optional<Snippet> builtin_call(const Type& type, Wanted wanted);
  // An int from 0 to `count` - 1.
  Snippet index(std::size_t count, Wanted wanted);
  // An int that is 0 or 1. It seldom has the same value in every group and round.
  Snippet condition(Wanted wanted);
  // A uniform condition that is false, although the compiler cannot know it.
  std::optional<Snippet> never();

  // For an object of any type. With `is_constant`, it refers to nothing.
  std::string initializer(const Type& type, Wanted wanted);
  // A number, a vector or a structure that an object of this type may be given.
  std::optional<Snippet> storable(const Type& type, Wanted wanted);
  // A call's arguments with their parentheses, if there are objects for its pointers.
  std::optional<std::string> arguments(const Helper& helper, Wanted wanted);

  // An object of an accepted type: a variable that this work-item may read, or a part of one. Its
  // range is what the object may hold.
  std::optional<Snippet> object(const VariableFilter& accepts, const TypeFilter& is_wanted,
                                Wanted wanted);
  // Some lanes of a vector, all different.
  Snippet swizzle(const Snippet& vector, std::size_t lanes);
  // Converted to the type, with some of its lanes or with one of them repeated.
  Snippet reshaped(const Snippet& source, const Type& type);

 private:
  Snippet whole_object(const Variable& variable, Wanted wanted);
  Snippet part_of(Snippet whole, const TypeFilter& is_wanted, Wanted wanted);
  std::optional<Snippet> argument(const Variable& parameter, Wanted wanted);
  Snippet leaf(const Type& type, Wanted wanted);
  std::optional<Snippet> id(Wanted wanted);
  Snippet comparison(Wanted wanted);

  std::optional<Snippet> affine(const Type& type, Wanted wanted);
  Snippet bitwise(const Type& type, Wanted wanted);
  Snippet shift(const Type& type, Wanted wanted);
  Snippet division(const Type& type, Wanted wanted);
  Snippet negation(const Type& type, Wanted wanted);
  Snippet conditional(const Type& type, Wanted wanted);
  Snippet truth(const Type& type, Wanted wanted);
  Snippet vector_literal(const Type& type, Wanted wanted);
  std::optional<Snippet> vector_load(const Type& type, Wanted wanted);
  std::optional<Snippet> helper_call(const TypeFilter& returns, Wanted wanted);

  // These and builtin_call are in builtin_calls.cpp.
  Snippet lanewise_call(const Operation& function, const Type& type, Wanted wanted);
  Snippet saturating_conversion(const Type& type, Wanted wanted);

  Choices& choices_;
  Scope& scope_;
};

}  // namespace clvet::compiler
