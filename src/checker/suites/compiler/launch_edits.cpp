#include "suites/compiler/edits.hpp"

namespace clvet::compiler {
namespace {

Edit with_sizes(const Extents& global, const Extents& local) {
  return [=](Program& program) {
    Launch& launch = program.launch;
    launch.offset.resize(launch.offset.empty() ? 0 : global.size());
    launch.global = global;
    launch.local = local;
  };
}

void add_size_edits(const Launch& launch, Edits& edits) {
  const std::size_t dimensions = launch.local.size();
  if (dimensions > 1) {
    edits.push_back(with_sizes({product(launch.global)}, {product(launch.local)}));
    edits.push_back(with_sizes({launch.global.begin(), launch.global.end() - 1},
                               {launch.local.begin(), launch.local.end() - 1}));
  }
  for (std::size_t i = 0; i < dimensions; ++i) {
    const std::size_t size = launch.local[i];
    const std::size_t groups = launch.global[i] / size;
    const std::array<std::array<std::size_t, 2>, 5> smaller = {
        {{1, size}, {groups, 1}, {groups, 2}, {groups, 4}, {groups, size / 2}}};
    for (const auto& [new_groups, new_size] : smaller) {
      if (new_size > 0 && new_groups * new_size < launch.global[i]) {
        Launch changed = launch;
        changed.local[i] = new_size;
        changed.global[i] = new_groups * new_size;
        edits.push_back(with_sizes(changed.global, changed.local));
      }
    }
  }
}

// Up to the last element that the kernel writes, and at least one for each work-item.
Edit shorten_output(std::size_t index, const ArgumentValues& values) {
  const auto last =
      std::mismatch(values.after.rbegin(), values.after.rend(), values.before.rbegin());
  const auto cells = static_cast<std::size_t>(values.after.rend() - last.first);
  return [=](Program& program) {
    Type& type = program.arguments.children[index].type;
    const std::size_t written = (cells + type.lanes - 1) / type.lanes;
    type.extents[0] = std::min(type.extents[0], std::max(written, product(program.launch.global)));
  };
}

void add_input_edits(const Node& argument, std::size_t index, Edits& edits) {
  const auto add = [&](const Node& changed) {
    edits.emplace_back([=](Program& program) { program.arguments.children[index] = changed; });
  };
  Node changed = argument;
  if (argument.children[0].kind == Kind::list) {
    changed.children[0].children.resize(1);
    add(changed);
  }
  if (argument.children[0].kind != Kind::literal ||
      argument.children[0].type.scalar != scalar::i32) {
    changed.children[0] = parse_expression("1");
    add(changed);
  }
  if (argument.type.is_array()) {
    changed = argument;
    changed.type.extents = {1};
    add(changed);
  }
}

}  // namespace

Edits launch_edits(const Program& program, const Execution& execution) {
  Edits edits = {[](Program& edited) { edited.launch.is_required = false; },
                 [](Program& edited) { edited.launch.offset.clear(); }};
  add_size_edits(program.launch, edits);
  for (std::size_t i = 0; i < execution.arguments.size(); ++i) {
    const Node& argument = program.arguments.children[i];
    if (is_output(argument)) {
      edits.push_back(shorten_output(i, execution.arguments[i]));
    }
    if (!is_output(argument) && !argument.children.empty()) {
      add_input_edits(argument, i, edits);
    }
  }
  return edits;
}

}  // namespace clvet::compiler
