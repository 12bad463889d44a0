#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {
namespace {

bool has_node(const Node& root, const std::function<bool(const Node&)>& is_wanted) {
  return is_wanted(root) || std::ranges::any_of(root.children, [&](const Node& child) {
           return has_node(child, is_wanted);
         });
}

}  // namespace

std::string Type::name() const {
  if (scalar.name.empty()) {
    return structure.empty() ? "void" : structure;
  }
  return ElementType(scalar, lanes).full_name();
}

Type Type::element() const {
  Type inner = *this;
  if (is_array()) {
    inner.extents.erase(inner.extents.begin());
  }
  inner.is_pointer = false;
  return inner;
}

std::size_t Type::cells() const {
  return is_pointer ? 1 : product(extents) * (structure.empty() ? lanes : structure_cells);
}

std::optional<Type> numeric_type_named(std::string_view name) {
  if (const ScalarType* scalar = scalar_named(name)) {
    return Type{*scalar};
  }
  const auto vector = ElementType::named(name);
  if (!vector || scalar_named(vector->name) == nullptr) {
    return std::nullopt;
  }
  return Type{vector->lane(), vector->lanes};
}

bool Node::is_object() const {
  if (kind == Kind::member) {
    return swizzle.empty() && children[0].is_object();
  }
  return kind == Kind::name || kind == Kind::index || (kind == Kind::unary && text == "*");
}

void for_each_node(Node& node, const std::function<void(Node&)>& visit) {
  visit(node);
  for (Node& child : node.children) {
    for_each_node(child, visit);
  }
}

void for_each_node(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& child : node.children) {
    for_each_node(child, visit);
  }
}

const Node& Program::structure(const std::string& name) const {
  const auto found = std::ranges::find_if(definitions.children, [&](const Node& node) {
    return node.kind == Kind::structure && node.text == name;
  });
  require(found != definitions.children.end(), "a structure is not defined");
  return *found;
}

bool Program::uses(const ScalarType& type) const {
  return has_node(definitions, [&](const Node& node) { return node.type.scalar == type; });
}

bool Program::uses_sub_groups() const {
  return has_node(definitions, [](const Node& node) {
    return (node.kind == Kind::call || node.kind == Kind::barrier) &&
           node.text.find("sub_group") != std::string::npos;
  });
}

}  // namespace clvet::compiler
