// The changes that the reducer tries. None needs to keep a kernel's meaning, or even keep it legal.
#pragma once

#include <set>

#include "oracle/compiler/interpreter.hpp"

namespace clvet::compiler {

// The child to take at each level, from a program's definitions down to one node.
using Path = std::vector<std::size_t>;

Node& node_at(Program& program, const Path& path);
const Node& node_at(const Program& program, const Path& path);

// It is applied to a copy of the program that it was made for.
using Edit = std::function<void(Program&)>;
using Edits = std::vector<Edit>;

// Each of these takes a program that has been interpreted, and gives the most promising edit first.

// A statement's own statements in its place, or a simpler statement.
Edits unwrapping_edits(const Program& program, const Path& path);
// A constant or one of its operands in an expression's place.
Edits expression_edits(const Program& program, const Path& path);
// A variable's value or a helper's body where it is used; fewer members; simpler types.
Edits definition_edits(const Program& program, const Path& path);
// Fewer dimensions and work-items, and shorter buffers.
Edits launch_edits(const Program& program, const Execution& execution);

// Deletes `count` statements of a block but for the declarations that are still used.
void delete_statements(Node& block, std::size_t first, std::size_t count);
// The variables, helpers and structures that are named in the tree.
std::set<std::string> names_used_in(const Node& root);
// Whether a parameter or an argument is a buffer that the kernel may write.
bool is_output(const Node& parameter);
// Removes the variables, parameters, helpers and structures that nothing names.
void remove_unused(Program& program);
// Numbers the names that end in a number afresh, and drops the number where one is enough.
void renumber_names(Program& program);

}  // namespace clvet::compiler
