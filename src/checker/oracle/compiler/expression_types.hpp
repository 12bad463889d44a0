// The types of expressions, by the rules of C99 and OpenCL C or by stricter ones.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

// The definitions that a place in the source can see. None hides another.
struct Visible {
  const Program& program;
  std::vector<Node*> nodes = {};

  Node* find(const std::string& name) const;
};

// C leaves the order of evaluation open, so only the outermost call of a statement may have
// effects. All of these throw Illegal.
enum class Effects { none, outermost };
void check_expression(Node& node, const Visible& visible, Effects effects = Effects::none);

// For a binary operator or a compound assignment, whose operands have their types.
void check_binary(Node& node);
// As for an argument, an initializer or an assignment.
void require_convertible(const Type& from, const Type& to);
// The type that an operator works in (C99 6.3.1.1).
ScalarType promoted(const ScalarType& type);

}  // namespace clvet::compiler
