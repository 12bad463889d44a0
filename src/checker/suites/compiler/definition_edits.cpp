#include <map>

#include "suites/compiler/edits.hpp"

namespace clvet::compiler {
namespace {

template <class Action>
void for_each_node_of(Program& program, Action action) {
  for_each_node(program.arguments, action);
  for_each_node(program.definitions, action);
}

void erase_child(Node& node, std::size_t index) {
  if (index < node.children.size()) {
    node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

void remove_parameter(Program& program, Node& function, std::size_t index) {
  erase_child(function, index);
  if (&function == &program.kernel()) {
    erase_child(program.arguments, index);
  }
  for_each_node(program.definitions, [&](Node& node) {
    if (node.kind == Kind::call && node.text == function.text) {
      erase_child(node, index);
    }
  });
}

// Returns whether there were any.
bool remove_unused_in(Program& program, Node& function) {
  const std::set<std::string> used = names_used_in(function);
  const auto is_unused = [&](const Node& node) {
    return node.kind == Kind::declaration && !used.contains(node.text) &&
           (node.children.empty() || !node.children[0].has_effects);
  };
  std::size_t removed = 0;
  for_each_node(function, [&](Node& node) {
    removed += node.kind == Kind::block ? std::erase_if(node.children, is_unused) : 0;
  });
  for (std::size_t i = function.children.size() - 1; i-- > 0;) {
    // A trial must expect something, even of a kernel that crashes its compiler.
    const bool is_last_output =
        is_output(function.children[i]) && std::ranges::count_if(function.children, is_output) == 1;
    if (is_unused(function.children[i]) && !is_last_output) {
      remove_parameter(program, function, i);
      ++removed;
    }
  }
  return removed > 0;
}

// The member goes from each list that initializes the structure too.
Edit remove_member(const Path& path) {
  return [path](Program& program) {
    Node& structure = node_at(program, {path.front()});
    erase_child(structure, path.back());
    for_each_node_of(program, [&](Node& node) {
      if (node.kind == Kind::list && node.type.is_structure() &&
          node.type.structure == structure.text) {
        erase_child(node, path.back());
      }
    });
  };
}

// The use of a pointer to `x` becomes one of `x`.
void substitute(Node& node, const std::string& name, const Node& value) {
  for (Node& child : node.children) {
    substitute(child, name, value);
  }
  if (node.kind == Kind::name && node.text == name) {
    node = value;
  } else if (node.kind == Kind::unary && node.text == "*" && node.children[0].text == "&") {
    node = Node(node.children[0].children[0]);
  }
}

Edit substitute_variable(const Path& path, const Node& value) {
  return [path, value](Program& program) {
    const std::string name = node_at(program, path).text;
    substitute(node_at(program, {path.front()}), name, value);
  };
}

// The variable becomes its first element, or one member, and the uses of any part become its own.
Edit keep_one_part(const Path& path, const Type& part, std::size_t place) {
  return [=](Program& program) {
    Node& variable = node_at(program, path);
    const Space space = variable.type.space;
    variable.type = part;
    variable.type.space = space;
    for (Node& value : variable.children) {
      if (value.kind == Kind::list || value.kind == Kind::vector) {
        value = Node(value.children[place < value.children.size() ? place : 0]);
      }
    }
    const std::string name = variable.text;
    for_each_node(node_at(program, {path.front()}), [&](Node& node) {
      if ((node.kind == Kind::index || node.kind == Kind::member) &&
          node.children[0].kind == Kind::name && node.children[0].text == name) {
        node = {Kind::name, name};
      }
    });
  };
}

Edits variable_edits(const Program& program, const Path& path) {
  const Node& variable = node_at(program, path);
  const Type& type = variable.type;
  Edits edits;
  if (!variable.children.empty() && variable.children[0].kind != Kind::list) {
    edits.push_back(substitute_variable(path, variable.children[0]));
  }
  if (type.is_array() || type.is_vector()) {
    edits.push_back(keep_one_part(path, type.is_array() ? type.element() : Type{type.scalar}, 0));
  }
  if (type.is_structure()) {
    const std::vector<Node>& members = program.structure(type.structure).children;
    for (std::size_t i = 0; i < members.size(); ++i) {
      edits.push_back(keep_one_part(path, members[i].type, i));
    }
  }
  return edits;
}

// An int in place of another integer, or the type without its qualifier.
Edits retyping_edits(const Node& node, const Path& path) {
  const Type& type = node.type;
  Edits edits;
  if (type.is_volatile) {
    edits.emplace_back([path](Program& edited) { node_at(edited, path).type.is_volatile = false; });
  }
  if (!type.scalar.name.empty() && type.name() != "int") {
    for (const ScalarType& simpler : {scalar::i32, scalar::u32}) {
      edits.emplace_back([=](Program& edited) {
        Type& changed = node_at(edited, path).type;
        changed.scalar = simpler;
        changed.lanes = 1;
      });
    }
  }
  return edits;
}

// Each call becomes the one expression that the helper returns.
Edit substitute_helper(const Node& helper) {
  return [helper](Program& program) {
    for_each_node(program.definitions, [&](Node& node) {
      if (node.kind == Kind::call && node.text == helper.text) {
        Node value = helper.children.back().children[0].children[0];
        for (std::size_t i = 0; i < node.children.size(); ++i) {
          substitute(value, helper.children[i].text, node.children[i]);
        }
        node = std::move(value);
      }
    });
  };
}

Edit drop_result(const Path& path) {
  return [path](Program& program) {
    Node& helper = node_at(program, path);
    helper.type = {};
    for_each_node(helper, [](Node& node) {
      if (node.kind == Kind::jump) {
        node.children.clear();
      }
    });
  };
}

}  // namespace

std::set<std::string> names_used_in(const Node& root) {
  std::set<std::string> used;
  for_each_node(root, [&](const Node& node) {
    used.insert(node.type.structure);
    if (node.kind == Kind::name || node.kind == Kind::call) {
      used.insert(node.text);
    }
  });
  return used;
}

bool is_output(const Node& parameter) {
  return parameter.type.space == Space::global && !parameter.type.is_const;
}

Edits definition_edits(const Program& program, const Path& path) {
  const Node& node = node_at(program, path);
  Edits edits;
  if (path.size() == 1 && &node != &program.kernel()) {
    edits.emplace_back([path](Program& edited) { erase_child(edited.definitions, path.front()); });
  }
  if (node.kind == Kind::function && !node.type.is_void()) {
    if (node.children.back().children.size() == 1) {
      edits.push_back(substitute_helper(node));
    }
    edits.push_back(drop_result(path));
  } else if (node.kind != Kind::declaration) {
    return edits;
  } else if (node_at(program, {path.front()}).kind == Kind::structure) {
    edits.push_back(remove_member(path));
  } else if (path.size() == 2) {
    edits.emplace_back([path](Program& edited) {
      remove_parameter(edited, node_at(edited, {path.front()}), path.back());
    });
  } else if (path.size() > 2) {
    edits = variable_edits(program, path);
  }
  std::ranges::move(retyping_edits(node, path), std::back_inserter(edits));
  return edits;
}

void remove_unused(Program& program) {
  std::vector<Node>& definitions = program.definitions.children;
  for (bool has_removed = true; has_removed;) {
    const std::set<std::string> used = names_used_in(program.definitions);
    const std::string kernel = program.kernel().text;
    has_removed = std::erase_if(definitions, [&](const Node& definition) {
                    return definition.text != kernel && !used.contains(definition.text);
                  }) > 0;
    for (Node& definition : definitions) {
      has_removed |= definition.kind == Kind::function && remove_unused_in(program, definition);
    }
  }
}

void renumber_names(Program& program) {
  std::map<std::string, Strings> by_stem;
  for_each_node(program.definitions, [&](Node& node) {
    if (node.kind == Kind::declaration || node.kind >= Kind::structure) {
      add_unique(by_stem[node.text.substr(0, node.text.find_last_not_of("0123456789") + 1)],
                 node.text);
    }
  });
  // A structure's members are letters, which a variable may be too.
  std::map<std::string, std::string> renamed;
  for (auto& [stem, names] : by_stem) {
    std::erase(names, stem);
    for (std::size_t i = 0; i < names.size(); ++i) {
      renamed[names[i]] = names.size() == 1 ? stem : stem + std::to_string(i + 1);
    }
  }
  for_each_node_of(program, [&](Node& node) {
    for (std::string* name : {&node.text, &node.type.structure}) {
      if (const auto found = renamed.find(*name);
          found != renamed.end() && node.kind != Kind::member) {
        *name = found->second;
      }
    }
  });
}

}  // namespace clvet::compiler
