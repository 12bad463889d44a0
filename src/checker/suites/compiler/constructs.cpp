#include "suites/compiler/constructs.hpp"

#include <set>

#include "oracle/compiler/interpreter.hpp"

namespace clvet::compiler {
namespace {

class ConstructFinder {
 public:
  explicit ConstructFinder(Program& program) : program_(program) {}

  Strings run() {
    note(interpret(program_).is_disputed, "a barrier in a divergent loop");
    note(program_.launch.local.size() > 1, "several dimensions");
    note(!program_.launch.offset.empty(), "a global offset");
    note(program_.launch.is_required, "reqd_work_group_size");
    note(program_.uses_sub_groups(), "sub-groups");
    for (const Node& definition : program_.definitions.children) {
      if (definition.kind == Kind::function) {
        look_at_function(definition);
      }
    }
    return {found_.begin(), found_.end()};
  }

 private:
  void note(bool is_there, const std::string& construct) {
    if (is_there) {
      found_.insert(construct);
    }
  }

  void look_at_function(const Node& function) {
    const bool is_kernel = &function == &program_.kernel();
    note(!is_kernel, "a helper");
    note(!is_kernel && function.children.back().has_barrier, "a barrier in a helper");
    note(function.type.is_structure(), "a returned structure");
    for (const Node& parameter : function.children) {
      note(parameter.type.is_structure(),
           is_kernel ? "a structure as a kernel's argument" : "a structure passed by value");
      note(is_kernel && parameter.type.is_vector(), "a vector as a kernel's argument");
    }
    const Node& body = function.children.back();
    for_each_node(body, [&](const Node& node) {
      note(node.text == "return" && &node != &body.children.back(), "an early return");
      look_at_type(node);
      node.is_expression() ? look_at_expression(node) : look_at_statement(node);
    });
  }

  void look_at_type(const Node& node) {
    const Type& type = node.type;
    const ScalarType& scalar = type.scalar;
    note(scalar.is_real(), std::string(scalar.name));
    const bool is_integer = scalar.kind == 'i' || scalar.kind == 'u';
    note(is_integer && scalar.size == 8, "64-bit integers");
    note(is_integer && scalar.size < 4, "8- or 16-bit integers");
    note(type.lanes > 1, "vectors");
    note(!type.structure.empty(), "a structure");
    note(type.is_volatile, "volatile");
    note(type.space == Space::local, "local memory");
    note(type.space == Space::constant, "constant memory");
    note(type.space == Space::private_memory && type.is_array(), "a private array");
    note(type.space == Space::private_memory && type.is_pointer, "a pointer to private memory");
  }

  void look_at_expression(const Node& node) {
    const bool is_call = node.kind == Kind::call;
    note(is_call && (node.callee == Callee::lanewise || node.callee == Callee::select ||
                     node.callee == Callee::any_or_all),
         node.text);
    note(is_call && node.callee == Callee::convert && node.text.ends_with("_sat"), "convert_sat");
    note(is_call && node.callee == Callee::atomic, "atomics");
    note(is_call && (node.callee == Callee::vector_load || node.callee == Callee::vector_store),
         "vload or vstore");
    note(node.kind == Kind::binary && (node.text == "/" || node.text == "%"), "division");
    note(node.kind == Kind::binary && node.operation->is_shift(), "a shift");
    note(node.kind == Kind::unary && node.text == "-" && node.children[0].kind != Kind::literal,
         "negation");
  }

  void look_at_statement(const Node& node) {
    note(node.kind == Kind::barrier && node.text == "barrier", "a barrier");
    note(node.text == "break" || node.text == "continue", "break or continue");
    if (node.kind == Kind::branch || node.kind == Kind::switch_on || node.is_loop()) {
      const std::string noun =
          node.is_loop() ? "loop" : (node.kind == Kind::branch ? "branch" : "switch");
      note(true, "a " + noun);
      note(node.profile.diverges, "a divergent " + noun);
      note(node.has_barrier, "a barrier in a " + noun);
    }
  }

  Program& program_;
  std::set<std::string> found_;
};

}  // namespace

Strings constructs_of(const std::string& source) {
  Program program = parse(source);
  return ConstructFinder(program).run();
}

}  // namespace clvet::compiler
