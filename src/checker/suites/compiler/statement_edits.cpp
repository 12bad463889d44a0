#include "suites/compiler/edits.hpp"

namespace clvet::compiler {
namespace {

Path parent_of(Path path) {
  path.pop_back();
  return path;
}

// A generated kernel has no name twice, so a block's statements can join those around it.
Edit replace_statement(const Path& path, std::vector<Node> statements) {
  return [path, statements = std::move(statements)](Program& program) {
    std::vector<Node>& siblings = node_at(program, parent_of(path)).children;
    const auto place = siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(path.back()));
    siblings.insert(place, statements.begin(), statements.end());
  };
}

Node branch_on(const Node& condition, const Node& if_true) {
  return {Kind::branch, "", {condition, if_true, Node()}};
}

// Without the jumps that would have nothing left to leave.
void remove_jumps(Node& node, bool keeps_continue) {
  std::erase_if(node.children, [&](const Node& child) {
    return child.kind == Kind::jump &&
           (child.text == "break" || (child.text == "continue" && !keeps_continue));
  });
  for (Node& child : node.children) {
    if (!child.is_loop() && child.kind != Kind::switch_on) {
      remove_jumps(child, keeps_continue);
    }
  }
}

Edits loop_edits(Node loop, const Path& path) {
  Node& body = loop.children.back();
  remove_jumps(body, false);
  Edits edits;
  for (const Node& once : {body, branch_on(loop.condition(), body)}) {
    std::vector<Node> statements = {once};
    if (loop.kind == Kind::for_loop) {
      statements.insert(statements.begin(), loop.children[0]);
    }
    edits.push_back(replace_statement(path, std::move(statements)));
  }
  return edits;
}

// The statements of all its cases; or, for each label, a branch that holds them.
Edits switch_edits(const Node& node, const Path& path) {
  Node body = node.children[1];
  remove_jumps(body, true);
  std::erase_if(body.children, [](const Node& statement) { return statement.kind == Kind::label; });
  Edits edits = {replace_statement(path, body.children)};
  for (const Node& label : node.children[1].children) {
    if (label.kind == Kind::label && !label.children.empty()) {
      const Node test = {Kind::binary, "==", {node.children[0], label.children[0]}};
      edits.push_back(replace_statement(path, {branch_on(test, body)}));
    }
  }
  edits.push_back(replace_statement(path, {branch_on(node.children[0], body)}));
  return edits;
}

Edits branch_edits(const Node& node, const Path& path) {
  const std::vector<Node>& parts = node.children;
  Edits edits = {replace_statement(path, parts[1].children)};
  if (!parts[2].children.empty()) {
    edits.push_back(replace_statement(path, parts[2].children));
  }
  if (parts[1].children.empty()) {
    edits.push_back(replace_statement(path, {branch_on({Kind::unary, "!", {parts[0]}}, parts[2])}));
  }
  return edits;
}

// The helper's statements, after a variable for each parameter and before what uses the result.
Edits inlining_edits(const Node& statement, const Path& path) {
  const Node& call = statement.kind == Kind::call ? statement : statement.children.back();
  if (call.kind != Kind::call || call.callee != Callee::helper) {
    return {};
  }
  const Node& helper = *call.definition;
  std::vector<Node> statements;
  for (std::size_t i = 0; i < call.children.size(); ++i) {
    // A helper's parameter may have the name of the kernel's variable that it is given.
    if (call.children[i].text != helper.children[i].text) {
      statements.push_back(helper.children[i]);
      statements.back().children = {call.children[i]};
    }
  }
  std::vector<Node> body = helper.children.back().children;
  if (!helper.type.is_void()) {
    const Node result = body.back().children.front();
    body.pop_back();
    if (statement.kind != Kind::call) {
      body.push_back(statement);
      body.back().children.back() = result;
    }
  }
  statements.insert(statements.end(), body.begin(), body.end());
  return {replace_statement(path, std::move(statements))};
}

Edits simple_statement_edits(const Node& node, const Path& path) {
  Edits edits =
      node.children.empty() && node.kind != Kind::call ? Edits() : inlining_edits(node, path);
  if (node.kind == Kind::assignment && !node.text.empty()) {
    edits.emplace_back([path](Program& program) { node_at(program, path).text.clear(); });
  }
  if (node.kind != Kind::call && !node.children.empty() && node.children.back().has_effects) {
    edits.push_back(replace_statement(path, {node.children.back()}));
  }
  return edits;
}

}  // namespace

Node& node_at(Program& program, const Path& path) {
  Node* node = &program.definitions;
  for (const std::size_t child : path) {
    node = &node->children.at(child);
  }
  return *node;
}

const Node& node_at(const Program& program, const Path& path) {
  return node_at(const_cast<Program&>(program), path);
}

void delete_statements(Node& block, std::size_t first, std::size_t count) {
  std::vector<Node>& statements = block.children;
  const bool is_switch = !statements.empty() && statements.front().kind == Kind::label;
  for (std::size_t i = first + count; i-- > first;) {
    if (statements[i].kind != Kind::declaration ||
        !names_used_in(block).contains(statements[i].text)) {
      statements.erase(statements.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  if (is_switch && !statements.empty() && statements.back().kind == Kind::label) {
    statements.push_back({Kind::jump, "break"});
  }
}

Edits unwrapping_edits(const Program& program, const Path& path) {
  if (path.size() < 2 || node_at(program, parent_of(path)).kind != Kind::block) {
    return {};
  }
  const Node& node = node_at(program, path);
  switch (node.kind) {
    case Kind::block:
      return {replace_statement(path, node.children)};
    case Kind::branch:
      return branch_edits(node, path);
    case Kind::switch_on:
      return switch_edits(node, path);
    case Kind::barrier:
      return {replace_statement(
          path, {{Kind::barrier, node.text, {{Kind::name, "CLK_LOCAL_MEM_FENCE"}}}})};
    case Kind::call:
    case Kind::declaration:
    case Kind::assignment:
      return simple_statement_edits(node, path);
    default:
      return node.is_loop() ? loop_edits(node, path) : Edits();
  }
}

}  // namespace clvet::compiler
