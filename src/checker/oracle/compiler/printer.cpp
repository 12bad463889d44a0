// Writes a kernel as a person would, since a reduced one goes into a bug report as it is.
#include "oracle/compiler/syntax.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

// OpenCL C 2.0 needs the pragma, and 3.0 may have the functions without the extension.
constexpr std::string_view sub_group_pragma =
    "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n";

std::string print_expression(const Node& node);

std::string print_each(std::span<const Node> nodes, std::string (*print_one)(const Node&),
                       std::string_view separator = ", ") {
  Strings texts(nodes.size());
  std::ranges::transform(nodes, texts.begin(), print_one);
  return join(texts, separator);
}

std::string print_within(bool parentheses, const Node& node) {
  return parentheses ? "(" + print_expression(node) + ")" : print_expression(node);
}

bool is_infix(const Node& node) {
  return node.kind == Kind::binary || node.kind == Kind::conditional;
}

bool is_prefix(const Node& node) {
  return node.kind == Kind::unary || node.kind == Kind::cast || node.kind == Kind::vector;
}

// Parentheses are left out only where every reader knows the precedence.
std::string print_operand(const Node& parent, std::size_t side) {
  const Node& child = parent.children[side];
  if (child.kind != Kind::binary) {
    return print_within(is_infix(child), child);
  }
  const Operation& outer = row_named(binary_operators(), parent.text);
  const Operation& inner = row_named(binary_operators(), child.text);
  const auto is_arithmetic = [](const Operation& operation) {
    return operation.precedence >= row_named(binary_operators(), "+").precedence;
  };
  const auto compares = [](const Operation& operation) {
    return operation.yields == Yields::truth && !operation.is_logical();
  };
  const bool is_plain =
      inner.precedence == outer.precedence
          ? side == 0 && !compares(outer)
          : inner.precedence > outer.precedence &&
                (is_arithmetic(outer) || (compares(outer) && is_arithmetic(inner)) ||
                 (outer.is_logical() && compares(inner)));
  return print_within(!is_plain, child);
}

std::string print_postfix_base(const Node& base) {
  return print_within(is_infix(base) || is_prefix(base), base);
}

std::string print_expression(const Node& node) {
  const std::vector<Node>& parts = node.children;
  switch (node.kind) {
    case Kind::unary:
      return node.text + print_within(is_infix(parts[0]) || parts[0].kind == Kind::unary, parts[0]);
    case Kind::binary:
      return fmt::format("{} {} {}", print_operand(node, 0), node.text, print_operand(node, 1));
    case Kind::conditional:
      return fmt::format("{} ? {} : {}", print_within(parts[0].kind == Kind::conditional, parts[0]),
                         print_within(parts[1].kind == Kind::conditional, parts[1]),
                         print_within(parts[2].kind == Kind::conditional, parts[2]));
    case Kind::cast:
      return fmt::format("({}){}", node.type.name(), print_within(is_infix(parts[0]), parts[0]));
    case Kind::vector:
      return fmt::format("({})({})", node.type.name(), print_each(parts, print_expression));
    case Kind::call:
      return fmt::format("{}({})", node.text, print_each(parts, print_expression));
    case Kind::index:
      return fmt::format("{}[{}]", print_postfix_base(parts[0]), print_expression(parts[1]));
    case Kind::member:
      return parts[0].kind == Kind::unary && parts[0].text == "*"
                 ? print_postfix_base(parts[0].children[0]) + "->" + node.text
                 : print_postfix_base(parts[0]) + "." + node.text;
    case Kind::list:
      return "{" + print_each(parts, print_expression) + "}";
    default:
      return node.text;
  }
}

std::string print_extents(const Extents& extents) {
  std::string text;
  for (const std::size_t extent : extents) {
    text += fmt::format("[{}]", extent);
  }
  return text;
}

std::string print_initializer(const Node& declaration) {
  return declaration.children.empty() ? "" : " = " + print_expression(declaration.children[0]);
}

// A statement that holds no other, without its semicolon.
std::string print_simple(const Node& node) {
  const std::vector<Node>& parts = node.children;
  switch (node.kind) {
    case Kind::declaration:
      return print_declarator(node.type, node.text) + print_initializer(node);
    case Kind::assignment:
      return fmt::format("{} {}= {}", print_expression(parts[0]), node.text,
                         print_expression(parts[1]));
    case Kind::jump:
      return node.text + (parts.empty() ? "" : " " + print_expression(parts[0]));
    case Kind::barrier:
      return fmt::format("{}({})", node.text, print_each(parts, print_expression, " | "));
    default:
      return print_expression(node);
  }
}

std::string print_step(const Node& step) {
  const bool is_by_one = (step.text == "+" || step.text == "-") &&
                         step.children[0].kind == Kind::name && step.children[1].text == "1";
  return is_by_one ? step.children[0].text + step.text + step.text : print_simple(step);
}

std::string print_statement(const Node& node, const std::string& indent);

std::string print_block(const Node& block, const std::string& indent) {
  const bool has_labels = !block.children.empty() && block.children[0].kind == Kind::label;
  std::string text = "{";
  bool follows_label = false;
  for (const Node& statement : block.children) {
    const bool is_label = statement.kind == Kind::label;
    const bool joins_label = follows_label && statement.kind == Kind::block;
    const std::string inner = indent + (has_labels && !is_label && !joins_label ? "    " : "  ");
    text += (joins_label ? " " : "\n" + inner) + print_statement(statement, inner);
    follows_label = is_label;
  }
  return text + (block.children.empty() ? "}" : "\n" + indent + "}");
}

// One short statement goes on the line of its head, with no braces.
std::string print_headed(const std::string& head, const Node& body, const std::string& indent) {
  constexpr std::array simple = {Kind::assignment, Kind::jump, Kind::barrier, Kind::call};
  constexpr std::size_t line_width = 80;
  if (body.children.size() == 1 && contains(simple, body.children[0].kind)) {
    std::string line = head + " " + print_statement(body.children[0], indent);
    if (indent.size() + line.size() <= line_width) {
      return line;
    }
  }
  return head + " " + print_block(body, indent);
}

std::string print_statement(const Node& node, const std::string& indent) {
  const std::vector<Node>& parts = node.children;
  const auto head = [&](const char* word) {
    return fmt::format("{} ({})", word, print_expression(parts[0]));
  };
  switch (node.kind) {
    case Kind::block:
      return print_block(node, indent);
    case Kind::branch:
      return parts[2].children.empty()
                 ? print_headed(head("if"), parts[1], indent)
                 : fmt::format("{} {} else {}", head("if"), print_block(parts[1], indent),
                               print_block(parts[2], indent));
    case Kind::for_loop:
      return print_headed(fmt::format("for ({}; {}; {})", print_simple(parts[0]),
                                      print_expression(parts[1]), print_step(parts[2])),
                          parts[3], indent);
    case Kind::while_loop:
      return print_headed(head("while"), parts[1], indent);
    case Kind::do_loop:
      return fmt::format("do {} {};", print_block(parts[1], indent), head("while"));
    case Kind::switch_on:
      return head("switch") + " " + print_block(parts[1], indent);
    case Kind::label:
      return parts.empty() ? "default:" : "case " + print_expression(parts[0]) + ":";
    default:
      return print_simple(node) + ";";
  }
}

std::string print_definition(const Node& node) {
  if (node.kind == Kind::structure) {
    return fmt::format("typedef struct {{ {}; }} {};",
                       print_each(node.children, print_simple, "; "), node.text);
  }
  if (node.kind != Kind::function) {
    return print_statement(node, "");
  }
  const auto parameters = std::span(node.children).first(node.children.size() - 1);
  return fmt::format("{}({}) {}", print_declarator(node.type, node.text),
                     parameters.empty() ? "void" : print_each(parameters, print_simple),
                     print_block(node.children.back(), ""));
}

std::string print_sizes(const Extents& sizes) {
  Strings numbers(sizes.size());
  std::ranges::transform(sizes, numbers.begin(), [](auto size) { return std::to_string(size); });
  return sizes.size() == 1 ? numbers.front() : "(" + join(numbers, ", ") + ")";
}

}  // namespace

std::string print_declarator(const Type& type, const std::string& name) {
  const std::string space(space_names.at(static_cast<std::size_t>(type.space)));
  return fmt::format("{}{}{}{}{} {}{}", type.space == Space::private_memory ? "" : space + " ",
                     type.is_const ? "const " : "", type.is_volatile ? "volatile " : "",
                     type.name(), type.is_pointer ? "*" : "", name, print_extents(type.extents));
}

std::string print(const Program& program) {
  const Launch& launch = program.launch;
  std::string text = fmt::format(
      "// launch: global {}, local {}{}\n", print_sizes(launch.global), print_sizes(launch.local),
      launch.offset.empty() ? "" : ", offset " + print_sizes(launch.offset));
  for (const Node& argument : program.arguments.children) {
    text += fmt::format("// argument: {}{}{}\n", argument.text,
                        print_extents(argument.type.extents), print_initializer(argument));
  }
  text += program.uses_sub_groups() ? sub_group_pragma : "";
  for (const Node& definition : program.definitions.children) {
    if (&definition == &program.kernel()) {
      Extents local = launch.local;
      local.resize(3, 1);
      text += launch.is_required
                  ? "kernel __attribute__((reqd_work_group_size" + print_sizes(local) + "))\n"
                  : "kernel ";
    }
    text += print_definition(definition) + "\n";
  }
  return text;
}

}  // namespace clvet::compiler
