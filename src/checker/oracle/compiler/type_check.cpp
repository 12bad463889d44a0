// Checks definitions and statements, and gives each variable its cells. With no recursion, and no
// pointer that outlives its object, one fixed place for each variable is enough.
#include <set>
#include <utility>

#include "oracle/compiler/expression_types.hpp"

namespace clvet::compiler {
namespace {

bool is_constant_expression(const Node& node) {
  return node.kind != Kind::name && node.kind != Kind::call && node.kind != Kind::member &&
         std::ranges::all_of(node.children, is_constant_expression);
}

// A host cannot know how wide these are.
bool has_portable_size(const Type& type) {
  return type.scalar != bool_type && type.scalar != size_type;
}

Number label_value(const Node& constant) {
  const bool is_negated = constant.kind == Kind::unary && constant.text == "-";
  const Node& literal = is_negated ? constant.children[0] : constant;
  require(literal.kind == Kind::literal && literal.type.is_integer() &&
              (!is_negated || literal.type.scalar.kind == 'i'),
          "a case is no integer literal");
  return is_negated ? -literal.constant : literal.constant;
}

class TypeChecker {
 public:
  explicit TypeChecker(Program& program) : program_(program), visible_{program} {}

  void run() {
    program_.cells = {};
    for (Node& definition : program_.definitions.children) {
      if (definition.kind == Kind::structure) {
        check_structure(definition);
      } else if (definition.kind == Kind::function) {
        check_function(definition);
      } else {
        require(definition.type.space == Space::constant && !definition.children.empty() &&
                    !definition.type.is_pointer && is_constant_expression(definition.children[0]),
                "a variable outside the functions is no constant");
        check_variable(definition);
      }
    }
    check_arguments();
  }

 private:
  struct Place {
    bool is_in_loop = false;
    bool is_in_switch = false;
    bool is_outermost_in_kernel = false;
  };

  void resolve(Type& type) const {
    require(product(type.extents) > 0 && !(type.is_pointer && type.is_array()),
            "an array is empty, or holds pointers");
    if (!type.structure.empty()) {
      const Node* structure = visible_.find(type.structure);
      if (structure == nullptr || structure->kind != Kind::structure) {
        throw Illegal("a structure is not defined");
      }
      type.structure_cells = structure->cell;
    }
  }

  void allocate(Node& node) {
    const Space space = node.type.is_pointer ? Space::private_memory : node.type.space;
    std::size_t& used = program_.cells.at(static_cast<std::size_t>(space));
    node.cell = std::exchange(used, used + node.type.cells());
  }

  void make_visible(Node& node) {
    if (visible_.find(node.text) != nullptr) {
      throw Illegal(node.text + " is declared twice");
    }
    visible_.nodes.push_back(&node);
  }

  void check_structure(Node& structure) {
    structure.cell = 0;
    std::set<std::string> names;
    for (Node& member : structure.children) {
      const Type& type = member.type;
      resolve(member.type);
      require(names.insert(member.text).second && member.children.empty() && !type.is_void() &&
                  !type.is_pointer && !type.is_const && !type.is_volatile &&
                  type.space == Space::private_memory && has_portable_size(type),
              "a structure has a member that it may not have");
      member.cell = std::exchange(structure.cell, structure.cell + type.cells());
    }
    require(!names.empty(), "a structure is empty");
    make_visible(structure);
  }

  // Every aggregate has braces of its own.
  void check_initializer(Node& node, const Type& type, Effects effects) {
    if (node.kind != Kind::list) {
      check_expression(node, visible_, effects);
      require_convertible(node.type, type);
      return;
    }
    require(type.is_array() || type.is_structure(), "only arrays and structures have lists");
    const Node* structure = node.definition =
        type.is_array() ? nullptr : visible_.find(type.structure);
    require(!node.children.empty() &&
                node.children.size() <=
                    (structure != nullptr ? structure->children.size() : type.extents[0]),
            "a list has the wrong length");
    node.type = type;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      check_initializer(node.children[i],
                        structure != nullptr ? structure->children[i].type : type.element(),
                        Effects::none);
    }
  }

  void check_variable(Node& node) {
    resolve(node.type);
    require(!node.type.is_void(), "a variable is void");
    if (!node.children.empty()) {
      check_initializer(node.children[0], node.type, Effects::outermost);
    }
    allocate(node);
    make_visible(node);
  }

  void check_declaration(Node& node, Place place) {
    const Type& type = node.type;
    if (type.space == Space::local && !type.is_pointer) {
      require(place.is_outermost_in_kernel && node.children.empty() && !type.is_const,
              "a local variable has an initializer, or is not in the kernel's outermost block");
    } else {
      require(type.is_pointer || type.space == Space::private_memory,
              "a variable in a function is neither private nor local");
      require(!node.children.empty() || !(type.is_pointer || type.is_const),
              "a pointer or a constant has no initializer");
    }
    check_variable(node);
  }

  void check_function(Node& function) {
    function_ = &function;
    const bool is_kernel = &function == &program_.kernel();
    const Type& result = function.type;
    resolve(function.type);
    require(!result.is_pointer && !result.is_array() && result.space == Space::private_memory &&
                (result.is_void() || !is_kernel),
            "a function returns what it may not");
    allocate(function);
    const std::size_t outer = visible_.nodes.size();
    function.has_effects = false;
    for (Node& parameter : std::span(function.children).first(function.children.size() - 1)) {
      const Type& type = parameter.type;
      require(!type.is_array() && parameter.children.empty() &&
                  (type.is_pointer || type.space == Space::private_memory),
              "a parameter is an array, or is not private");
      check_variable(parameter);
      function.has_effects = function.has_effects || (type.is_pointer && !type.is_read_only());
    }
    Node& body = function.children.back();
    check_block(body, {.is_outermost_in_kernel = is_kernel});
    require(result.is_void() || (!body.children.empty() && body.children.back().kind == Kind::jump),
            "a function does not end by returning its value");
    function.has_barrier = body.has_barrier;
    function.has_effects = function.has_effects || function.has_barrier;
    visible_.nodes.resize(outer);
    make_visible(function);
  }

  void check_block(Node& block, Place place) {
    require(block.kind == Kind::block, "a body is no block");
    const std::size_t outer = visible_.nodes.size();
    for (Node& statement : block.children) {
      check_statement(statement, place);
    }
    block.has_barrier = std::ranges::any_of(block.children, &Node::has_barrier);
    visible_.nodes.resize(outer);
  }

  void check_condition(Node& node) {
    check_expression(node, visible_);
    require(node.type.is_integer(), "a condition is no integer");
  }

  void check_assignment(Node& node) {
    Node& target = node.children[0];
    check_expression(target, visible_);
    // A call could change what a longer target designates, before or after that is evaluated.
    const bool is_plain = node.text.empty() && target.kind == Kind::name;
    check_expression(node.children[1], visible_, is_plain ? Effects::outermost : Effects::none);
    const std::set lanes(target.swizzle.begin(), target.swizzle.end());
    require((lanes.empty() ? target : target.children[0]).is_object() &&
                lanes.size() == target.swizzle.size() && !target.type.is_array(),
            "the target of an assignment is no object");
    // A pointer only moves within its array, so it never outlives that.
    require(target.type.is_pointer ? !node.text.empty() : !target.type.is_read_only(),
            "a constant or a pointer is assigned to");
    if (node.text.empty()) {
      node.operation = nullptr;
      node.type = node.children[1].type;
    } else {
      check_binary(node);
      require(node.operation->yields == Yields::same, "there is no such assignment");
    }
    require_convertible(node.type, target.type);
  }

  void check_loop(Node& loop) {
    const std::size_t outer = visible_.nodes.size();
    if (loop.kind == Kind::for_loop) {
      check_declaration(loop.children[0], {});
      Node& step = loop.children[2];
      require(step.kind == Kind::assignment, "the step of a loop is no assignment");
      check_assignment(step);
      require(step.children[0].type.is_integer(), "the counter of a loop is no integer");
    }
    check_condition(loop.condition());
    check_block(loop.children.back(), {.is_in_loop = true});
    visible_.nodes.resize(outer);
  }

  // C99 lets no declaration and no closing brace follow a label.
  void check_switch(Node& node, Place place) {
    check_condition(node.children[0]);
    const ScalarType selector = promoted(node.children[0].type.scalar);
    Node& body = node.children[1];
    require(!body.children.empty() && body.children.front().kind == Kind::label &&
                body.children.back().kind != Kind::label,
            "a switch does not begin with a label, or ends with one");
    std::set<std::optional<Number>> cases;
    for (Node& statement : body.children) {
      require(statement.kind != Kind::declaration, "a switch jumps past a declaration");
      if (statement.kind != Kind::label) {
        check_statement(statement, {.is_in_loop = place.is_in_loop, .is_in_switch = true});
        continue;
      }
      std::optional<Number> value;
      for (Node& constant : statement.children) {
        check_expression(constant, visible_);
        value = statement.constant = label_value(constant);
        require(*value == saturated(selector, *value), "a case is beyond its selector's type");
      }
      require(cases.insert(value).second, "a switch has a case twice");
    }
    body.has_barrier = std::ranges::any_of(body.children, &Node::has_barrier);
  }

  void check_jump(Node& node, Place place) {
    if (node.text != "return") {
      require(node.children.empty() &&
                  (place.is_in_loop || (place.is_in_switch && node.text == "break")),
              "a break or a continue has nothing to leave");
      return;
    }
    require(node.children.empty() == function_->type.is_void(), "a return has the wrong value");
    for (Node& value : node.children) {
      check_initializer(value, function_->type, Effects::none);
    }
  }

  void check_statement(Node& node, Place place) {
    const Place inner = {place.is_in_loop, place.is_in_switch};
    switch (node.kind) {
      case Kind::call:
        return check_expression(node, visible_, Effects::outermost);
      case Kind::barrier:
        for (const Node& flag : node.children) {
          require(flag.text == "CLK_LOCAL_MEM_FENCE" || flag.text == "CLK_GLOBAL_MEM_FENCE",
                  "a barrier has an unknown flag");
        }
        node.has_barrier = true;
        return;
      case Kind::block:
        return check_block(node, inner);
      case Kind::declaration:
        check_declaration(node, place);
        break;
      case Kind::assignment:
        check_assignment(node);
        break;
      case Kind::branch:
        check_condition(node.children[0]);
        check_block(node.children[1], inner);
        check_block(node.children[2], inner);
        break;
      case Kind::switch_on:
        check_switch(node, place);
        break;
      case Kind::jump:
        check_jump(node, place);
        break;
      default:
        require(node.is_loop(), "a label or an expression stands as a statement");
        check_loop(node);
    }
    node.has_barrier = std::ranges::any_of(node.children, &Node::has_barrier);
  }

  // Gives each argument the type of its parameter, as an array if that is a pointer.
  void check_arguments() {
    const Node& kernel = program_.kernel();
    std::vector<Node>& arguments = program_.arguments.children;
    require(kernel.kind == Kind::function && kernel.children.size() == arguments.size() + 1,
            "the arguments do not match the kernel's parameters");
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      Node& argument = arguments[i];
      const Type& wanted = kernel.children[i].type;
      const Extents extents = argument.type.extents;
      require(argument.text == kernel.children[i].text &&
                  extents.size() == (wanted.is_pointer ? 1 : 0) && has_portable_size(wanted) &&
                  wanted.is_pointer == (wanted.space != Space::private_memory) &&
                  argument.children.empty() == (wanted.space == Space::local),
              "an argument does not match its parameter");
      require(wanted.space != Space::global || wanted.is_const || wanted.structure.empty(),
              "an output holds structures");
      argument.type = wanted.element();
      argument.type.extents = extents;
      resolve(argument.type);
      allocate(argument);
      for (Node& value : argument.children) {
        require(is_constant_expression(value), "an argument is not constant");
        check_initializer(value, value.kind == Kind::list ? argument.type : wanted.element(),
                          Effects::none);
      }
    }
  }

  Program& program_;
  Visible visible_;
  const Node* function_ = nullptr;
};

}  // namespace

void check_types(Program& program) {
  TypeChecker(program).run();
}

}  // namespace clvet::compiler
