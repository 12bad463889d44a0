#include "oracle/compiler/expression_types.hpp"

#include "oracle/compiler/builtins.hpp"

namespace clvet::compiler {
namespace {

// C99 6.3.1.8. A size_t outranks all but a ulong: its values are then the same at either width.
ScalarType common_type(const ScalarType& a, const ScalarType& b) {
  const auto rank = [](const ScalarType& type) {
    return std::tuple(type.is_real(), type.size, type.kind == 'u', type == size_type);
  };
  return std::max(promoted(a), promoted(b),
                  [&](const ScalarType& x, const ScalarType& y) { return rank(x) < rank(y); });
}

bool have_same_elements(const Type& a, const Type& b) {
  return a.scalar == b.scalar && a.lanes == b.lanes && a.structure == b.structure;
}

// The lanes that "xy", "s0a" or "odd" names.
std::vector<std::size_t> parse_swizzle(std::string_view text, std::size_t lanes) {
  std::vector<std::size_t> chosen;
  if (text == "lo" || text == "hi" || text == "even" || text == "odd") {
    require(lanes != 3, "the fourth lane of a 3-vector is undefined");
    const bool alternates = text.size() > 2;
    const std::size_t first = text == "hi" ? lanes / 2 : (text == "odd" ? 1 : 0);
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      chosen.push_back(first + i * (alternates ? 2 : 1));
    }
    return chosen;
  }
  const bool is_numbered = text.starts_with('s');
  require(is_numbered || lanes <= 4, "a wide vector has no lanes x, y, z and w");
  const std::string_view letters = is_numbered ? "0123456789abcdef" : "xyzw";
  for (const char letter : text.substr(is_numbered ? 1 : 0)) {
    chosen.push_back(letters.find(letter));
    require(chosen.back() < lanes, "a vector has no such lane");
  }
  require(contains(std::array<std::size_t, 6>{1, 2, 3, 4, 8, 16}, chosen.size()),
          "no vector has that many lanes");
  return chosen;
}

void check_member(Node& node, const Program& program) {
  const Type& whole = node.children[0].type;
  if (whole.is_vector()) {
    node.swizzle = parse_swizzle(node.text, whole.lanes);
    node.type = whole;
    node.type.lanes = node.swizzle.size();
    return;
  }
  require(whole.is_structure(), "only structures and vectors have members");
  const std::vector<Node>& members = program.structure(whole.structure).children;
  const auto member = std::ranges::find(members, node.text, &Node::text);
  require(member != members.end(), "a structure has no such member");
  require(!member->type.is_array() || node.children[0].is_object(), "an array is temporary");
  node.cell = member->cell;
  node.type = member->type;
  node.type.space = whole.space;
  node.type.is_const = whole.is_const;
  node.type.is_volatile = whole.is_volatile;
}

void check_unary(Node& node) {
  const Type& operand = node.children[0].type;
  if (node.text == "*") {
    require(operand.is_pointer, "only a pointer is dereferenced");
    node.type = operand.element();
  } else if (node.text == "&") {
    require(node.children[0].is_object() && !operand.is_array() && !operand.is_pointer,
            "only a number, a vector or a structure has its address taken");
    node.type = operand;
    node.type.is_pointer = true;
  } else {
    node.operation = &row_named(unary_operators(), node.text);
    require(operand.is_numeric() && node.operation->takes(operand.scalar),
            "an operator has no form for this type");
    node.operand_type = operand.is_vector() ? operand.scalar : promoted(operand.scalar);
    node.type = result_type(*node.operation, node.operand_type, operand.lanes);
  }
}

void check_conditional(Node& node) {
  const Type a = decayed(node.children[1].type);
  const Type b = decayed(node.children[2].type);
  require(node.children[0].type.is_integer(), "a condition is no integer");
  if (a.is_scalar() && b.is_scalar()) {
    node.type = {common_type(a.scalar, b.scalar)};
    return;
  }
  require(have_same_elements(a, b) && a.is_pointer == b.is_pointer && !a.is_array() &&
              !b.is_array() && !a.is_void(),
          "the values of ?: have different types");
  require_convertible(b, a);
  node.type = a;
}

void check_vector_literal(const Node& node) {
  std::size_t lanes = 0;
  for (const Node& part : node.children) {
    // A bool would become -1 if it stood alone.
    require(part.type.is_scalar() ? part.type.scalar != bool_type
                                  : part.type.is_vector() && part.type.scalar == node.type.scalar,
            "a part of a vector has the wrong type");
    lanes += part.type.lanes;
  }
  require(lanes == 1 || lanes == node.type.lanes, "a vector has the wrong number of parts");
}

void check_call(Node& node, const Visible& visible) {
  node.has_effects = node.has_barrier = false;
  node.definition = visible.find(node.text);
  if (node.definition == nullptr) {
    check_builtin_call(node);
    return;
  }
  const Node& helper = *node.definition;
  require(helper.kind == Kind::function && node.children.size() + 1 == helper.children.size(),
          "a call does not match its helper");
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    require_convertible(node.children[i].type, helper.children[i].type);
  }
  node.callee = Callee::helper;
  node.type = helper.type;
  node.has_effects = helper.has_effects;
  node.has_barrier = helper.has_barrier;
}

void check_name(Node& node, const Visible& visible) {
  node.definition = visible.find(node.text);
  if (node.definition == nullptr || node.definition->kind != Kind::declaration) {
    throw Illegal("there is no variable " + node.text);
  }
  node.type = node.definition->type;
}

void check_by_kind(Node& node, const Visible& visible) {
  const std::vector<Node>& parts = node.children;
  switch (node.kind) {
    case Kind::literal: {
      const Literal literal = parse_literal(node.text);
      node.type = {literal.type};
      node.constant = literal.value;
      return;
    }
    case Kind::name:
      return check_name(node, visible);
    case Kind::unary:
      return check_unary(node);
    case Kind::binary:
      return check_binary(node);
    case Kind::conditional:
      return check_conditional(node);
    case Kind::cast:
      return require(node.type.is_scalar() && parts[0].type.is_scalar(), "only scalars are cast");
    case Kind::vector:
      return check_vector_literal(node);
    case Kind::call:
      return check_call(node, visible);
    case Kind::index:
      require((parts[0].type.is_array() || parts[0].type.is_pointer) && parts[1].type.is_integer(),
              "an index needs an integer, and an array or a pointer");
      node.type = parts[0].type.element();
      return;
    case Kind::member:
      return check_member(node, visible.program);
    default:
      throw Illegal("an expression is missing");
  }
}

}  // namespace

Node* Visible::find(const std::string& name) const {
  const auto found = std::ranges::find(nodes, name, &Node::text);
  return found != nodes.end() ? *found : nullptr;
}

void check_expression(Node& node, const Visible& visible, Effects effects) {
  for (Node& child : node.children) {
    check_expression(child, visible);
  }
  check_by_kind(node, visible);
  require(!node.has_effects || effects == Effects::outermost,
          "a call with effects is a part of an expression");
}

void check_binary(Node& node) {
  const Operation* operation = node.operation = find_named(binary_operators(), node.text);
  if (operation == nullptr) {
    throw Illegal("there is no operator " + node.text);
  }
  const Type left = decayed(node.children[0].type);
  const Type& right = node.children[1].type;
  if (left.is_pointer) {
    require((node.text == "+" || node.text == "-") && right.is_integer(),
            "only an integer is added to a pointer");
    node.type = left;
    return;
  }
  require(left.is_numeric() && right.is_numeric() && operation->takes(left.scalar) &&
              operation->takes(right.scalar),
          "an operator has no form for these types");
  if (left.is_scalar() && right.is_scalar()) {
    node.operand_type =
        operation->is_shift() ? promoted(left.scalar) : common_type(left.scalar, right.scalar);
  } else {
    // Compilers differ in which other scalars they widen to a vector.
    require(left.scalar == right.scalar && !operation->is_logical() &&
                (right.is_scalar() || left.lanes == right.lanes ||
                 (left.is_scalar() && !operation->is_shift())),
            "the operands of a vector operator have different types");
    node.operand_type = left.scalar;
  }
  node.type = result_type(*operation, node.operand_type, std::max(left.lanes, right.lanes));
}

void require_convertible(const Type& from, const Type& to) {
  if (to.is_pointer) {
    const Type given = decayed(from);
    require(given.is_pointer && have_same_elements(given, to) && given.space == to.space &&
                (to.is_const || !given.is_const) && (to.is_volatile || !given.is_volatile),
            "a pointer is converted to another type");
    return;
  }
  require((from.is_scalar() && to.is_scalar()) || ((from.is_vector() || from.is_structure()) &&
                                                   have_same_elements(from, to) && !to.is_array()),
          "a value has the wrong type");
}

ScalarType promoted(const ScalarType& type) {
  return type.size < 4 ? scalar::i32 : type;
}

}  // namespace clvet::compiler
