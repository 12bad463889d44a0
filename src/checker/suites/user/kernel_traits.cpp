#include "suites/user/kernel_traits.hpp"

#include <set>

#include "suites/user/source.hpp"

namespace clvet::user_suite {
namespace {

// The name before the brackets that end this text, as in a function's head; or else nothing.
std::string function_name(std::string_view head) {
  head = trim(head);
  int depth = 0;
  for (std::size_t i = head.ends_with(')') ? head.size() : 0; i-- > 0;) {
    depth += (head[i] == ')' ? 1 : 0) - (head[i] == '(' ? 1 : 0);
    if (depth == 0) {
      const std::string_view lead = trim(head.substr(0, i));
      const std::string name(
          std::find_if_not(lead.rbegin(), lead.rend(), is_identifier_letter).base(), lead.end());
      return name == "__attribute__" ? "" : name;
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

// Moves each #define from `directives` to the definitions.
void take_macros(std::string& directives, std::multimap<std::string, std::string>& definitions) {
  std::string rest;
  for (const std::string& line : split(directives, '\n')) {
    const Strings words = words_in(line);
    (words.size() > 1 && words[0] == "define" ? definitions.emplace(words[1], "")->second : rest) +=
        "\n" + line + "\n";
  }
  directives = rest;
}

// The options and the program, less the functions and macros that the kernel cannot reach.
std::string reachable_text(const KernelLaunch& call) {
  std::string directives;
  std::string code;
  for (const SourceFile& file : call.written->sources->files) {
    for (const std::string& line : split(logical_lines(file.text), '\n')) {
      (trim(line).starts_with('#') ? directives : code) += line + "\n";
    }
  }
  std::multimap<std::string, std::string> definitions = take_functions(code);
  const bool has_kernel = definitions.contains(call.kernel);
  take_macros(directives, definitions);
  std::string text = call.kernel + " " + call.options + "\n" + directives + code;
  for (std::size_t scanned = 0; scanned < text.size();) {
    const Strings words = words_in(std::string_view(text).substr(scanned));
    scanned = text.size();
    for (const std::string& word : words) {
      while (auto found = definitions.extract(word)) {
        text += found.mapped();
      }
    }
  }
  // A macro may make the kernel's name, or paste another name together.
  if (!has_kernel || text.find("##") != std::string::npos) {
    for (const auto& [name, definition] : definitions) {
      text += definition;
    }
  }
  return text;
}

// Whether a call after this text is a statement, whose value nothing uses.
bool begins_statement(std::string_view before) {
  before = trim(before);
  // A bracket ends a condition, a cast, or the parameters of a macro that may stand anywhere.
  if (before.ends_with(')')) {
    return contains(Strings{"if", "for", "while"}, function_name(before));
  }
  return before.empty() || before.ends_with("else") ||
         contains(std::string_view(";{}"), before.back());
}

// `before` and `after` are the text around the word.
bool may_show_order(std::string_view word, std::string_view before, std::string_view after) {
  const auto has = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
  // PTX's instructions and the compilers' own functions can add reals.
  if (((word == "atom" || word == "red") && after.starts_with('.') &&
       contains(std::string_view("\" \t"), before.back()) &&
       before.find("asm") != std::string_view::npos) ||
      (word.starts_with("__") && has("atomic") && !has("opencl_c_")) ||
      word.starts_with("__sync_")) {
    return true;
  }
  if (!word.starts_with("atomic_") && !word.starts_with("atom_")) {
    return false;
  }
  if (std::ranges::any_of(std::array{"xchg", "exchange", "store", "load", "test_and_set", "_half",
                                     "_float", "_double"},
                          has)) {
    return true;
  }
  return std::ranges::any_of(
             std::array{"_add", "_sub", "_inc", "_dec", "_min", "_max", "_and", "_or", "_xor"},
             has) &&
         !begins_statement(before);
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
    traits.has_chars = traits.has_chars || (has("char") && !has("uchar"));
    traits.has_shorts = traits.has_shorts || (has("short") && !has("ushort"));
    traits.has_reals = traits.has_reals || is_real_number;
    traits.has_fast_math = traits.has_fast_math || is_fast || word == "CLK_FILTER_LINEAR";
    traits.may_depend_on_order =
        traits.may_depend_on_order ||
        may_show_order(word, text.substr(0, at), text.substr(at + word.size()));
    at += std::max<std::size_t>(word.size(), 1);
  }
}

}  // namespace

KernelTraits traits_of(const FileProblem& problem) {
  KernelTraits traits = {.has_fast_math = std::ranges::any_of(problem.slots, [](const Slot& slot) {
                           return slot.sampler.filter == CL_FILTER_LINEAR;
                         })};
  std::set<const Invocation*> seen;
  for (const KernelLaunch& call : problem.subject.launches) {
    if (call.written->sources->is_binary) {
      return {true, true, true, true, true, true, true, true};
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
