// Each try costs a build, so the passes run from the coarsest to the finest. The text that is tried
// is the text that is reported: tidying a kernel afterwards often loses its bug.
#include "suites/compiler/reducer.hpp"

#include <unordered_set>

#include "suites/compiler/edits.hpp"

namespace clvet::compiler {
namespace {

class Reducer {
 public:
  using StillFails = std::function<bool(const std::string&)>;
  using EditsAt = Edits (*)(const Program&, const Path&);

  Reducer(const std::string& source, const StillFails& still_fails)
      : still_fails_(still_fails),
        program_(parse(source)),
        execution_(interpret(program_)),
        // A loop that an edit has made endless is given up soon.
        round_limit_(2 * execution_.rounds + 100),
        tried_({print(program_)}) {}

  void run() {
    for (std::size_t before = SIZE_MAX; before != accepted_;) {
      before = accepted_;
      // If the bug needs something that is unused, no edit may take all of that with it.
      Program swept = program_;
      remove_unused(swept);
      sweeps_ = print(swept) == print(program_) || offer(swept);
      delete_in_blocks();
      edit_each_node(unwrapping_edits);
      while (try_each(launch_edits(program_, execution_))) {
      }
      delete_in_blocks();
      edit_each_node(expression_edits);
      edit_each_node(definition_edits);
    }
    sweeps_ = false;
    try_edit(renumber_names);
  }

 private:
  bool offer(const Program& candidate) {
    const std::string source = print(candidate);
    if (!tried_.insert(source).second) {
      return false;
    }
    Program program;
    Execution execution;
    try {
      program = parse(source);
      execution = interpret(program, round_limit_);
    } catch (const Illegal&) {
      return false;
    }
    if (std::ranges::none_of(program.arguments.children, is_output) ||
        (execution.is_disputed && !execution_.is_disputed) || !still_fails_(source)) {
      return false;
    }
    // A vector's move leaves its nodes in place, so they may go on pointing to each other.
    program_ = std::move(program);
    execution_ = std::move(execution);
    ++accepted_;
    return true;
  }

  bool try_edit(const Edit& edit) {
    Program candidate = program_;
    edit(candidate);
    if (sweeps_) {
      remove_unused(candidate);
    }
    return offer(candidate);
  }

  bool try_each(const Edits& edits) {
    return std::ranges::any_of(edits, [&](const Edit& edit) { return try_edit(edit); });
  }

  // Every node, each before its children. The last child comes first, since a statement uses what
  // the earlier ones declare.
  std::vector<Path> paths() const {
    std::vector<Path> all;
    for (std::vector<Path> stack = {{}}; !stack.empty();) {
      const Path& path = all.emplace_back(std::move(stack.back()));
      stack.pop_back();
      for (std::size_t i = 0; i < node_at(program_, path).children.size(); ++i) {
        stack.emplace_back(path).push_back(i);
      }
    }
    return all;
  }

  // `visit` returns whether it changed the program. It then gets the node that now has the same
  // place in the order. An edit seldom changes the nodes before that place.
  void visit_each_node(const std::function<bool(const Path&)>& visit) {
    std::vector<Path> all = paths();
    for (std::size_t place = 1; place < all.size();) {
      if (visit(all[place])) {
        all = paths();
      } else {
        ++place;
      }
    }
  }

  void edit_each_node(EditsAt edits_at) {
    visit_each_node([&](const Path& path) { return try_each(edits_at(program_, path)); });
  }

  // Delta debugging: halves of a block, then quarters, and so on down to single statements.
  void delete_in_blocks() {
    for (std::size_t place = 1; place < paths().size(); ++place) {
      const Path path = paths()[place];
      if (node_at(program_, path).kind != Kind::block) {
        continue;
      }
      for (std::size_t chunk = node_at(program_, path).children.size(); chunk > 0;
           chunk = chunk == 1 ? 0 : (chunk + 1) / 2) {
        delete_chunks(place, chunk);
      }
    }
  }

  // From the end, because sweeping removes declarations from before the deleted statements.
  void delete_chunks(std::size_t place, std::size_t chunk) {
    for (std::size_t kept = 0;;) {
      const std::vector<Path> all = paths();
      const Path path = place < all.size() ? all[place] : Path();
      const Node& block = node_at(program_, path);
      if (path.empty() || block.kind != Kind::block || kept >= block.children.size()) {
        return;
      }
      const std::size_t end = block.children.size() - kept;
      const std::size_t count = std::min(chunk, end);
      if (!try_edit([&](Program& edited) {
            delete_statements(node_at(edited, path), end - count, count);
          })) {
        kept += count;
      }
    }
  }

  const StillFails& still_fails_;
  Program program_;
  Execution execution_;
  std::size_t round_limit_;
  std::unordered_set<std::string> tried_;
  bool sweeps_ = true;  // each edit takes with it what it leaves unused
  std::size_t accepted_ = 0;
};

}  // namespace

void reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails) {
  Reducer(source, still_fails).run();
}

}  // namespace clvet::compiler
