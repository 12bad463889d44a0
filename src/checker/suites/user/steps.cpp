#include "suites/user/steps.hpp"

#include "suites/user/arguments.hpp"
#include "suites/user/build.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::size_t most_binary_mebibytes = 256;

// An axis in braces stands for its values, much as a macro does.
Macros possible_macros(const TestFile& file, const Text& options) {
  Macros macros = BuildOptions::parse(options.text).macros;
  for (const Parameter& axis : file.parameters) {
    for (const Text& value : axis.values) {
      macros.emplace(axis.name.text, value.text);
    }
  }
  return macros;
}

// "k in 0:n". The colon is the first that no question mark claims.
Loop parse_loop(const Text& text) {
  const std::string_view all = trim(text.text);
  const std::string name(all.substr(0, word_length(all)));
  const std::string_view rest = trim(all.substr(name.size()));
  std::size_t colon = 0;
  for (int open = 0; colon < rest.size() && (rest[colon] != ':' || open > 0); ++colon) {
    open += (rest[colon] == '?' ? 1 : 0) - (rest[colon] == ':' ? 1 : 0);
  }
  if (!is_identifier(name) || rest.substr(0, word_length(rest)) != "in" || colon == rest.size()) {
    text.refuse("it must be NAME in FIRST:END, as in \"pass in 0:log2(n)\"");
  }
  return {{name, text.where},
          {std::string(trim(rest.substr(2, colon - 2))), text.where},
          {std::string(trim(rest.substr(colon + 1))), text.where}};
}

class PipelineReader {
 public:
  PipelineReader(TestFile& file, const Node& root) : file_(file), tables_{&root} {}

  Pipeline pipeline;

  // `number` is empty for the file's own table, and like "2.1" for a step.
  Step read(const Node& node, const std::string& number) {
    tables_.push_back(&node);
    Step step = {.number = number, .loops = read_loops(node), .swaps = read_swaps(node)};
    const auto inner_number = [&] {
      return fmt::format("{}{}{}", number, number.empty() ? "" : ".", step.steps.size() + 1);
    };
    if (node.one_of({"kernel", "steps"}) == 1U) {
      const Node& steps = node.at("steps");
      if (steps.form != Node::Form::list || steps.children.empty()) {
        steps.value.refuse("it must be a list of tables, each headed [[steps]]");
      }
      for (const Node& inner : steps.children) {
        inner.allow_only(launch_keys() + Strings{"arguments"});
        step.steps.push_back(read(inner, inner_number()));
      }
    } else if (const Node& kernel = node.at("kernel"); kernel.form == Node::Form::list) {
      for (const Text& name : kernel.texts()) {
        step.steps.push_back({.number = inner_number(), .invocation = add_invocation(name)});
      }
    } else {
      step.invocation = add_invocation(kernel.text());
    }
    tables_.pop_back();
    return step;
  }

 private:
  // The innermost table that has one of the keys, or else the innermost of all.
  const Node& holder(std::string_view key, std::string_view or_key = "") const {
    const auto found = std::find_if(tables_.rbegin(), tables_.rend(), [&](const Node* table) {
      return table->find(key) != nullptr || table->find(or_key) != nullptr;
    });
    return found != tables_.rend() ? **found : *tables_.back();
  }

  // A local size or an offset belongs to its global size.
  Texts beside_global(std::string_view key, const Texts& global) const {
    Texts texts = holder(key, "global").extents_at(key);
    if (!texts.empty() && texts.size() != global.size()) {
      texts.front().refuse(fmt::format("it has {}, and global has {}",
                                       counted(texts.size(), "dimension"), global.size()));
    }
    return texts;
  }

  std::size_t add_invocation(const Text& kernel) {
    const Node& sized = holder("global");
    Invocation invocation = {.kernel = kernel,
                             .options = holder("options").text_at("options"),
                             .global = sized.extents_at(sized.at("global").name)};
    invocation.local = beside_global("local", invocation.global);
    invocation.offset = beside_global("global_offset", invocation.global);
    const Node& program = holder("source", "binary");
    invocation.sources = program.one_of({"source", "binary"}) == 1U
                             ? read_binary(program.at("binary").text())
                             : read_sources(program.at("source"), invocation.options);
    // The file's own key of that name is the table of them all.
    const Node* listed = holder("arguments").find("arguments");
    if (listed != tables_.front()->find("arguments")) {
      for (const Text& name : listed->texts()) {
        invocation.arguments.push_back(find_argument(file_.arguments, name));
      }
    } else {
      for (std::size_t i = 0; i < file_.arguments.size(); ++i) {
        if (!file_.arguments[i].field) {
          invocation.arguments.push_back(i);
        }
      }
    }
    pipeline.invocations.push_back(std::move(invocation));
    return pipeline.invocations.size() - 1;
  }

  std::shared_ptr<const Sources> read_binary(const Text& name) const {
    const std::string path = locate(file_, name.text);
    try {
      const SourceFile binary = {path, read_bytes(path, most_binary_mebibytes)};
      return std::make_shared<const Sources>(Sources{{binary}, {binary}, {path}, true});
    } catch (const UsageError& error) {
      name.refuse(error.what());
    }
  }

  std::shared_ptr<const Sources> read_sources(const Node& node, const Text& options) {
    std::shared_ptr<const Sources>& sources = scanned_[{&node, options.text}];
    if (sources) {
      return sources;
    }
    const Strings folders = possible_folders(file_, options);
    Strings paths;
    for (const Text& name : node.texts()) {
      paths.push_back(locate(file_, name.text));
    }
    try {
      return sources = std::make_shared<const Sources>(
                 find_sources(paths, folders, possible_macros(file_, options)));
    } catch (const UsageError& error) {
      node.value.refuse(error.what());
    }
  }

  std::vector<Loop> read_loops(const Node& node) {
    if (node.one_of({"for", "repeat"}) == 1U) {
      const Text count = node.text_at("repeat");
      return {{{}, {"0", count.where}, count}};
    }
    std::vector<Loop> loops;
    for (const Text& text : node.texts_at("for")) {
      const Text& counter = loops.emplace_back(parse_loop(text)).counter;
      for (const Parameter& axis : file_.parameters) {
        if (axis.name.text == counter.text) {
          text.refuse(fmt::format("{} is an axis; give the counter another name", counter.text));
        }
      }
      mark_scalars_of(counter.text);
    }
    return loops;
  }

  void mark_scalars_of(const std::string& counter) {
    for (Argument& argument : file_.arguments) {
      const Texts terms = argument.fill.terms.empty() ? Texts{argument.name} : argument.fill.terms;
      argument.depends_on_loop =
          argument.depends_on_loop ||
          (argument.kind == Kind::scalar && std::ranges::any_of(terms, [&](const Text& term) {
             return contains(words_in(term.text), counter);
           }));
    }
  }

  std::vector<Swap> read_swaps(const Node& node) const {
    const Texts names = node.texts_at("swap");
    if (names.size() % 2 != 0) {
      names.front().refuse("it takes pairs of buffers, as in [\"from\", \"to\"]");
    }
    std::vector<Swap> swaps;
    for (std::size_t i = 0; i < names.size(); i += 2) {
      swaps.push_back({find_argument(file_.arguments, names[i]),
                       find_argument(file_.arguments, names[i + 1]), names[i]});
    }
    return swaps;
  }

  TestFile& file_;
  std::vector<const Node*> tables_;  // those that enclose the step, the outermost first
  std::map<std::pair<const Node*, std::string>, std::shared_ptr<const Sources>> scanned_;
};

}  // namespace

Strings launch_keys() {
  return {"source", "kernel", "options", "global", "local", "global_offset",
          "steps",  "repeat", "for",     "swap",   "binary"};
}

Pipeline read_pipeline(TestFile& file, const Node& node, const Node& root) {
  PipelineReader reader(file, root);
  reader.pipeline.top = reader.read(node, "");
  return std::move(reader.pipeline);
}

}  // namespace clvet::user_suite
