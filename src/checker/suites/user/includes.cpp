#include "suites/user/includes.hpp"

#include <filesystem>
#include <set>

#include "numeric/random.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

namespace fs = std::filesystem;

// Clang's limit.
constexpr int deepest_include = 200;

struct Directive {
  std::string_view name;
  std::string_view rest;
};

std::optional<Directive> directive_in(std::string_view line) {
  constexpr std::string_view blank = " \t\f\v";
  line.remove_prefix(std::min(line.find_first_not_of(blank), line.size()));
  for (const std::string_view sign : {"#", "%:", "?\?="}) {
    if (line.starts_with(sign)) {
      line = trim(line.substr(sign.size()));
      const std::size_t end = word_length(line);
      return {{line.substr(0, end), trim(line.substr(end))}};
    }
  }
  return std::nullopt;
}

// Finds the files that `#include MACRO` may name. A preprocessor can only put the name together
// from numbers and from the words of the directive and of the macros that it leads to.
class ComputedNames {
 public:
  // `operands` is what follows the word `include` in such directives.
  ComputedNames(const std::string& operands, Macros macros) {
    learn(operands);
    const auto learn_if_reached = [&](const auto& macro) {
      const bool is_reached = can_spell(macro.first);
      if (is_reached) {
        learn(macro.second);
      }
      return is_reached;
    };
    // A macro's own name may be pasted together too.
    while (std::erase_if(macros, learn_if_reached) > 0) {
    }
  }

  // The possible names that are absolute, or that lead from `folder` to a file.
  std::set<std::string> find_in(const fs::path& folder) const {
    std::set<std::string> names;
    for (const std::string& piece :
         split(replace_all(replace_all(text_, "<", "\""), ">", "\""), '"')) {
      if (piece.starts_with('/')) {
        names.insert(piece);
      }
    }
    Strings prefixes = {""};
    for (std::string up = "../"; text_.find(up) != std::string::npos; up += "../") {
      prefixes.push_back(up);
    }
    // Links may lead round in a circle.
    constexpr std::size_t most_folders = 1000;
    std::error_code ignored;
    for (std::size_t i = 0; i < std::min(prefixes.size(), most_folders); ++i) {
      for (const auto& entry : fs::directory_iterator(folder / (prefixes[i] + "."), ignored)) {
        const std::string name = entry.path().filename();
        if (!can_spell(name)) {
          continue;
        }
        if (!entry.is_directory(ignored)) {
          names.insert(prefixes[i] + name);
        } else if (contains(text_, '/')) {
          prefixes.push_back(prefixes[i] + name + "/");
        }
      }
    }
    return names;
  }

 private:
  void learn(const std::string& text) {
    text_ += text + "\n";
    std::ranges::move(words_in(text), std::inserter(words_, words_.end()));
  }

  bool can_spell(std::string_view name) const {
    return std::ranges::all_of(words_in(name),
                               [&](const std::string& word) { return can_spell_word(word); });
  }

  bool can_spell_word(std::string_view word) const {
    std::vector<bool> is_spelled_to(word.size() + 1);
    is_spelled_to[0] = true;
    for (std::size_t from = 0; from < word.size(); ++from) {
      for (std::size_t to = from + 1; is_spelled_to[from] && to <= word.size(); ++to) {
        const std::string_view piece = word.substr(from, to - from);
        is_spelled_to[to] = is_spelled_to[to] || words_.contains(piece) || parse_unsigned(piece);
      }
    }
    return is_spelled_to.back();
  }

  std::string text_;  // the operands, and the text of the macros that they lead to
  std::set<std::string, std::less<>> words_;
};

class IncludeScanner {
 public:
  IncludeScanner(const Strings& paths, Strings folders, Macros macros)
      : folders_(std::move(folders)), macros_(std::move(macros)) {
    for (const std::string& path : paths) {
      add(path, 0);
      sources.roots.push_back({path, read_text(path)});
    }
    // A file that a computed #include finds may define the macros of another computed #include.
    for (std::size_t known = 0; !computed_.empty() && known < sources.files.size();) {
      known = sources.files.size();
      add_computed();
    }
  }

  Sources sources;

 private:
  void add(const fs::path& path, int depth) {
    std::error_code ignored;
    // A link counts as another file, since its own includes are looked for beside the link.
    const fs::path identity =
        fs::weakly_canonical(fs::absolute(path).parent_path(), ignored) / path.filename();
    const std::optional text =
        seen_.contains(identity) ? std::nullopt : std::optional(read_text(path));
    if (spelled_.insert(path).second) {
      sources.spellings.push_back(path);
    }
    if (!text) {
      return;
    }
    seen_.insert(identity);
    if (size_ += text->size(); size_ > most_text_mebibytes << 20) {
      throw UsageError(fmt::format("with '{}', the program is larger than {} MiB", path.string(),
                                   most_text_mebibytes));
    }
    sources.files.push_back({path, *text});
    for (const std::string& line : split(logical_lines(*text), '\n')) {
      if (const auto directive = directive_in(line); directive && depth < deepest_include) {
        follow(*directive, path.parent_path(), depth + 1);
      }
    }
  }

  void follow(const Directive& directive, const fs::path& beside, int depth) {
    std::string_view rest = directive.rest;
    if (directive.name == "define") {
      macros_.emplace(rest.substr(0, word_length(rest)), rest.substr(word_length(rest)));
    } else if (contains(std::array{"include", "include_next", "import"}, directive.name)) {
      add_operand(rest, beside, depth);
    }
    for (std::size_t at = 0; (at = rest.find('(', rest.find("__has_include"))) < rest.size();) {
      rest = trim(rest.substr(at + 1));
      add_operand(rest, beside, depth);
    }
  }

  void add_operand(std::string_view operand, const fs::path& beside, int depth) {
    sources.has_includes = true;
    const bool is_quoted = operand.starts_with('"');
    if (!is_quoted && !operand.starts_with('<')) {
      computed_.append(operand) += '\n';
      computing_folders_.insert(beside);
      return;
    }
    const std::string name(operand.substr(1, operand.find(is_quoted ? '"' : '>', 1) - 1));
    for (const fs::path& path : search(name, is_quoted ? &beside : nullptr)) {
      add(path, depth);
    }
  }

  // Searches every folder and not only up to the first match, since cases may differ in their -I.
  std::vector<fs::path> search(const std::string& name, const fs::path* beside) {
    std::error_code ignored;
    std::vector<fs::path> found;
    const auto look = [&](const fs::path& path) {
      if (fs::is_regular_file(path, ignored)) {
        found.push_back(path);
      }
    };
    if (beside != nullptr) {
      look(*beside / name);
    }
    const bool is_beside = !found.empty();
    for (const std::string& folder : folders_) {
      look(fs::path(folder) / name);
    }
    if (is_beside || !fs::is_regular_file(name, ignored)) {
      return found;
    }
    if (found.empty()) {
      sources.needs_current_folder = true;
      return {name};
    }
    sources.is_shadowed = sources.is_shadowed || !fs::equivalent(found.front(), name, ignored);
    return found;
  }

  void add_computed() {
    const ComputedNames names(computed_, macros_);
    for (const fs::path& beside : std::set(computing_folders_)) {
      std::set<std::string> all = names.find_in(beside);
      for (const std::string& folder : folders_) {
        all.merge(names.find_in(folder));
      }
      for (const std::string& name : all) {
        // The name may be in angle brackets, for which the includer's folder does not count.
        search(name, nullptr);
        for (const fs::path& path : search(name, &beside)) {
          add_if_text(path);
        }
      }
    }
  }

  void add_if_text(const fs::path& path) {
    try {
      add(path, 0);
    } catch (const UsageError&) {
      // Its name is only a possible one. If it is the one that is meant, the compiler complains.
    }
  }

  Strings folders_;
  Macros macros_;
  std::set<fs::path> seen_;
  std::set<std::string> spelled_;
  std::size_t size_ = 0;
  std::string computed_;  // the operands that are not names
  std::set<fs::path> computing_folders_;
};

}  // namespace

std::uint64_t Sources::hash() const {
  std::uint64_t all = 0;
  for (const SourceFile& file : files) {
    all = derive_seed(derive_seed(all, fs::path(file.path).filename().string()), file.text);
  }
  return all;
}

Sources find_sources(const Strings& paths, const Strings& folders, const Macros& macros) {
  return IncludeScanner(paths, folders, macros).sources;
}

}  // namespace clvet::user_suite
