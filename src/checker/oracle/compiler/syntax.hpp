// The syntax tree of a kernel with its launch, in the subset of OpenCL C that the interpreter runs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "numeric/array.hpp"
#include "oracle/compiler/operations.hpp"

namespace clvet::compiler {

enum class Space { private_memory, local, global, constant };

constexpr std::array<std::string_view, 4> space_names = {"private", "local", "global", "constant"};

// A number, a vector or a structure; an array of those; a pointer to one; or void.
struct Type {
  ScalarType scalar = {};  // without a name for a structure and for void
  std::size_t lanes = 1;
  std::string structure = {};
  Extents extents = {};  // of an array, the outermost first
  bool is_pointer = false;
  // For a pointer, these three describe what it points to. The pointer itself is private.
  Space space = Space::private_memory;
  bool is_const = false;
  bool is_volatile = false;
  std::size_t structure_cells = 0;  // set by check_types

  bool is_void() const { return scalar.name.empty() && structure.empty(); }
  bool is_array() const { return !extents.empty(); }
  bool is_numeric() const { return !scalar.name.empty() && !is_array() && !is_pointer; }
  bool is_scalar() const { return is_numeric() && lanes == 1; }
  bool is_vector() const { return is_numeric() && lanes > 1; }
  bool is_integer() const { return is_scalar() && !scalar.is_real(); }
  bool is_structure() const { return !structure.empty() && !is_array() && !is_pointer; }
  bool is_read_only() const { return is_const || space == Space::constant; }

  // "int4" or "Pair", with no qualifiers, extents or star.
  std::string name() const;
  // What indexing an array or a pointer gives.
  Type element() const;
  // How many Numbers its Value has.
  std::size_t cells() const;
};

// "int", "uchar4".
std::optional<Type> numeric_type_named(std::string_view name);

// Each kind with its children.
enum class Kind {
  literal,
  name,
  unary,        // the operand; `text` is one of - ~ ! * &
  binary,       // two operands
  conditional,  // the condition and two values
  cast,         // the operand
  vector,       // the parts of a vector literal
  call,         // the arguments; it may also stand as a statement
  index,        // the array or pointer, and the index
  member,       // the structure or vector; `text` is the member or the swizzle
  list,         // the initializers within braces

  block,        // statements
  declaration,  // the initializer, if there is one
  assignment,   // the target and the value; `text` is the operator before the =, if any
  branch,       // the condition, and the blocks for true and for false
  for_loop,     // a declaration, the condition, an assignment and the body
  while_loop,   // the condition and the body
  do_loop,      // the condition and the body
  switch_on,    // the selector, and a block with labels among its statements
  label,        // the constant of a case; none for the default
  jump,         // `text` is break, continue or return; the value that is returned, if any
  barrier,      // the fence flags, as names; `text` is barrier or sub_group_barrier

  structure,  // the declarations of the members
  function,   // the declarations of the parameters, and then the body
};

// What a call calls.
enum class Callee {
  helper,
  lanewise,
  work_item,
  convert,
  reinterpret,
  select,
  any_or_all,
  vector_load,
  vector_store,
  atomic,
  sub_group,
};

// What the interpreter saw of a node.
struct Profile {
  bool is_reached = false;
  bool diverges = false;  // the work-items of a group went different ways here
  Value first_value = {};
};

struct Node {
  Kind kind = Kind::block;
  std::string text = {};
  std::vector<Node> children = {};
  // Written in the source for a declaration, a function, a cast and a vector. For any other
  // expression, check_types sets it.
  Type type = {};

  // check_types sets these. They are stale in a copy of the tree, and after any change to it.
  const Operation* operation = nullptr;
  ScalarType operand_type = {};  // to which the operation's operands are converted
  Callee callee = Callee::helper;
  Node* definition = nullptr;  // of a name's variable, a call's helper or a list's structure
  Number constant = 0;         // of a literal or a label
  // The first cell of a variable or of a function's result in its space, or of a member in its
  // structure. For a structure, how many cells it has.
  std::size_t cell = 0;
  std::vector<std::size_t> swizzle = {};
  bool has_effects = false;  // of a function or a call: it does more than return a value
  bool has_barrier = false;  // or a sub-group's collective: within it, or in a helper it calls

  Profile profile = {};

  bool is_expression() const { return kind <= Kind::list; }
  bool is_loop() const { return kind >= Kind::for_loop && kind <= Kind::do_loop; }
  // Whether it designates an object, which a swizzle does not.
  bool is_object() const;
  Node& condition() { return children[kind == Kind::for_loop ? 1 : 0]; }
};

// Calls `visit` on the node and then on all that are below it.
void for_each_node(Node& node, const std::function<void(Node&)>& visit);
void for_each_node(const Node& node, const std::function<void(const Node&)>& visit);

struct Launch {
  Extents global;
  Extents local;
  Extents offset;            // empty for none
  bool is_required = false;  // the kernel has the attribute reqd_work_group_size
};

struct Program {
  Launch launch;
  // A declaration for each of the kernel's parameters, in their order. That of a pointer has one
  // extent, and a scalar as its initializer fills it.
  Node arguments;
  // Structures, constants and helpers, and then the kernel.
  Node definitions;
  // How many cells the variables of each Space take. Set by check_types.
  std::array<std::size_t, space_names.size()> cells = {};

  Node& kernel() { return definitions.children.back(); }
  const Node& kernel() const { return definitions.children.back(); }
  // Throws Illegal if there is none.
  const Node& structure(const std::string& name) const;

  bool uses(const ScalarType& type) const;
  bool uses_sub_groups() const;
};

// Reads what `print` writes. Both throw Illegal.
Program parse(std::string_view source);
Node parse_expression(std::string_view text);

// OpenCL C, with the launch and the arguments in comments at its head.
std::string print(const Program& program);
// "local int* tile", "const int a[4]".
std::string print_declarator(const Type& type, const std::string& name);

// Resolves names and types. Throws Illegal for anything that a compiler might refuse.
void check_types(Program& program);

}  // namespace clvet::compiler
