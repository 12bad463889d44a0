#include "suites/compiler/edits.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

// A literal, perhaps negated, cast or spread over a vector.
bool is_plain_constant(const Node& node) {
  return node.kind == Kind::literal ||
         ((node.kind == Kind::cast || node.kind == Kind::vector ||
           (node.kind == Kind::unary && node.text == "-")) &&
          node.children.size() == 1 && is_plain_constant(node.children[0]));
}

// Spellings of a constant with that type and value: as the nearest int, and then exactly.
Strings spellings(const Type& type, Number number) {
  const ScalarType& scalar =
      type.scalar == size_type || type.scalar == bool_type ? scalar::i32 : type.scalar;
  if (type.is_vector()) {
    return {fmt::format("({})({})", type.name(), spell(scalar, number))};
  }
  const Number whole = scalar.is_real() ? number / real_unit : number;
  return {spell(scalar::i32, saturated(scalar::i32, whole)), spell(scalar, number)};
}

// The value that an expression had first, which keeps the flow of control if it never had another.
Strings constants_for(const Node& node) {
  const Type& type = node.type;
  const Value& seen = node.profile.first_value;
  const Number unit = type.scalar.is_real() ? real_unit : 1;
  if (!is_plain_constant(node)) {
    return spellings(type, seen.empty() ? unit : seen.front());
  }
  const bool is_small = !seen.empty() && seen.front() >= 0 && seen.front() < 10 * unit;
  return spellings(type, is_small ? seen.front() : unit);
}

Node as_type_of(const Node& whole, Node part) {
  if (!whole.type.is_numeric() || !part.type.is_numeric() ||
      whole.type.name() == part.type.name()) {
    return part;
  }
  if (whole.type.is_scalar() && part.type.is_vector()) {
    part = {Kind::member, "s0", {part}, {part.type.scalar}};
  }
  if (part.type.is_vector()) {
    return {Kind::call, "convert_" + whole.type.name(), {part}};
  }
  return {whole.type.is_vector() ? Kind::vector : Kind::cast,
          "",
          {part},
          {whole.type.scalar, whole.type.lanes}};
}

// A constant in such a place would be illegal, or the place holds no expression.
bool is_replaceable_by_value(const Node& parent, std::size_t child) {
  return parent.kind != Kind::barrier && parent.kind != Kind::label && parent.kind != Kind::block &&
         !(parent.kind == Kind::assignment && child == 0);
}

}  // namespace

Edits expression_edits(const Program& program, const Path& path) {
  const Node& node = node_at(program, path);
  const Node& parent = node_at(program, Path(path.begin(), path.end() - 1));
  if (!node.is_expression()) {
    return {};
  }
  Edits edits;
  const auto replace_by = [&](const Node& other) {
    edits.emplace_back([path, other](Program& edited) { node_at(edited, path) = other; });
  };
  if (node.kind == Kind::list) {
    for (const std::size_t kept : {std::size_t{1}, node.children.size() - 1}) {
      edits.emplace_back([=](Program& edited) { node_at(edited, path).children.resize(kept); });
    }
    return edits;
  }
  if (node.type.is_numeric() && is_replaceable_by_value(parent, path.back())) {
    for (const std::string& text : constants_for(node)) {
      replace_by(parse_expression(text));
    }
  }
  for (const Node& operand : node.children) {
    // The constants above stand for every other, and a work-item function's argument is one.
    if (!is_plain_constant(operand) && node.kind != Kind::member) {
      replace_by(operand);
      replace_by(as_type_of(node, operand));
    }
  }
  return edits;
}

}  // namespace clvet::compiler
