#include "suites/user/kernel_traits.hpp"

#include <set>

#include "suites/user/source.hpp"

namespace clvet::user_suite {
namespace {

// The name of the function that has this head, or nothing if it is not a function's.
std::string function_name(std::string_view head) {
  head = trim(head);
  int depth = 0;
  for (std::size_t i = head.ends_with(')') ? head.size() : 0; i-- > 0;) {
    depth += (head[i] == ')' ? 1 : 0) - (head[i] == '(' ? 1 : 0);
    if (depth == 0) {
      const Strings words = words_in(head.substr(0, i));
      return words.empty() || words.back() == "__attribute__" ? "" : words.back();
    }
  }
  return "";
}

// Moves the definitions of functions from `code` to the result. If branches of the preprocessor
// leave the braces unbalanced, it finds none.
std::multimap<std::string, std::string> take_functions(std::string& code) {
  std::multimap<std::string, std::string> definitions;
  std::string rest;
  std::string name;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < code.size() && depth >= 0; ++i) {
    if (code[i] == '{' && depth++ == 0) {
      name = function_name(std::string_view(code).substr(start, i - start));
    }
    if ((code[i] == '}' && --depth == 0) || (code[i] == ';' && depth == 0)) {
      (name.empty() ? rest : definitions.emplace(name, "")->second) +=
          code.substr(start, i + 1 - start);
      name.clear();
      start = i + 1;
    }
  }
  if (depth != 0) {
    return {};
  }
  code = rest + code.substr(start);
  return definitions;
}

// The options and the program, less the functions that the kernel cannot reach.
std::string reachable_text(const KernelLaunch& call) {
  std::string directives = call.options + "\n";
  std::string code;
  for (const SourceFile& file : call.written->sources->files) {
    for (const std::string& line : split(logical_lines(file.text), '\n')) {
      (trim(line).starts_with('#') ? directives : code) += line + "\n";
    }
  }
  std::multimap<std::string, std::string> definitions = take_functions(code);
  // A macro may make the kernel's name, or paste a function's together.
  const bool keeps_all =
      !definitions.contains(call.kernel) || directives.find("##") < directives.size();
  std::string text = call.kernel + " " + directives + code;
  for (std::size_t scanned = 0; scanned < text.size();) {
    const Strings words = words_in(std::string_view(text).substr(scanned));
    scanned = text.size();
    for (const std::string& word : words) {
      while (auto found = definitions.extract(word)) {
        text += found.mapped();
      }
    }
  }
  for (const auto& [name, definition] : definitions) {
    text += keeps_all ? definition : "";
  }
  return text;
}

// `before` is the text before the word.
bool may_show_order(std::string_view word, std::string_view before) {
  if (!word.starts_with("atomic_") && !word.starts_with("atom_")) {
    return false;
  }
  const auto has = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
  if (has("xchg") || has("exchange") || has("store") || has("load") || has("test_and_set")) {
    return true;
  }
  const bool is_operation = std::ranges::any_of(
      std::array{"_add", "_sub", "_inc", "_dec", "_min", "_max", "_and", "_or", "_xor"}, has);
  before = trim(before);
  // After a bracket, a cast may take the value, where a condition would begin a statement.
  const std::string_view bracketed = before.substr(before.rfind('(') + 1);
  const bool follows_cast =
      before.ends_with(')') && (bracketed.starts_with("int") || bracketed.starts_with("uint"));
  const bool is_statement = before.empty() || before.ends_with("else") ||
                            (contains(std::string_view(";{})"), before.back()) && !follows_cast);
  return is_operation && !is_statement;
}

void add_traits(std::string_view text, KernelTraits& traits) {
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = text.substr(at, word_length(text.substr(at)));
    const auto has = [&](std::string_view part) {
      return word.find(part) != std::string_view::npos;
    };
    const bool is_fast = word.starts_with("native_") || word.starts_with("half_");
    const bool is_real_number =
        parse_unsigned(word) && text.substr(at + word.size()).starts_with('.');
    traits.has_halves = traits.has_halves || (has("half") && !is_fast);
    traits.has_floats = traits.has_floats || has("float") || has("_imagef");
    traits.has_doubles = traits.has_doubles || has("double");
    traits.has_reals = traits.has_reals || is_real_number;
    traits.has_fast_math = traits.has_fast_math || is_fast;
    traits.may_depend_on_order =
        traits.may_depend_on_order || may_show_order(word, text.substr(0, at));
    at += std::max<std::size_t>(word.size(), 1);
  }
}

}  // namespace

KernelTraits traits_of(const LaunchList& list) {
  KernelTraits traits;
  std::set<const Invocation*> seen;
  for (const KernelLaunch& call : list.launches) {
    if (call.written->sources->is_binary) {
      return {true, true, true, true, true, true};
    }
    if (seen.insert(call.written).second) {
      add_traits(reachable_text(call), traits);
    }
    for (const char* option : {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"}) {
      traits.has_fast_math = traits.has_fast_math || call.options.find(option) != std::string::npos;
    }
  }
  traits.has_reals =
      traits.has_reals || traits.has_halves || traits.has_floats || traits.has_doubles;
  return traits;
}

}  // namespace clvet::user_suite
