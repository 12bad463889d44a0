#include "suites/user/kernel_parser.hpp"

#include "suites/user/source.hpp"

namespace clvet::user_suite {
namespace {

// Names and numbers, and operators of one or two characters.
Strings tokenize(std::string_view text) {
  Strings tokens;
  for (text = trim(text); !text.empty();) {
    std::size_t size = std::ranges::find_if_not(text, is_identifier_letter) - text.begin();
    if (size == 0) {
      const bool is_pair = text.size() > 1 && contains(std::string_view("<>=!+-*/%&|^"), text[0]) &&
                           (text[1] == '=' || (text[1] == text[0] && text[0] != '*'));
      size = is_pair ? 2 : 1;
    }
    tokens.emplace_back(text.substr(0, size));
    text = trim(text.substr(size));
  }
  return tokens;
}

// `unsigned int` is `uint`.
std::string type_of(Tokens words) {
  if (words.empty()) {
    return "int";
  }
  if (!contains(words, "unsigned")) {
    return contains(words, "long") ? "long" : words.back();
  }
  return words.size() == 1 ? "uint" : "u" + (contains(words, "long") ? "long" : words[1]);
}

void note_typedefs(ParsedProgram& program) {
  const Tokens tokens = program.tokens;
  for (const std::size_t first : find_all(tokens, "typedef")) {
    std::size_t end = first;
    while (end < tokens.size() && tokens[end] != ";") {
      end = tokens[end] == "{" ? closing(tokens, end) : end + 1;
    }
    if (end > first + 2 && is_identifier(tokens[end - 2])) {
      program.definitions[tokens[end - 1]] = type_of(tokens.subspan(first + 1, end - first - 2));
    }
  }
}

Declaration declaration_of(const ParsedProgram& program, Tokens tokens) {
  const Strings known = {"global",   "local",     "constant",   "private",
                         "const",    "read_only", "write_only", "read_write",
                         "volatile", "restrict",  "restrict__"};
  Declaration declaration;
  Strings words;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string bare = tokens[i].substr(tokens[i].starts_with("__") ? 2 : 0);
    if (tokens[i] == "__attribute__") {
      i = closing(tokens, i + 1);
    } else if (tokens[i] == "*" || tokens[i] == "[") {
      declaration.is_pointer = true;
      i = tokens[i] == "[" ? closing(tokens, i) : i;
    } else if (!contains(known, bare)) {
      words.push_back(tokens[i]);
    } else if (!declaration.is_pointer) {
      declaration.qualifiers.push_back(bare);
    }
  }
  if (!words.empty()) {
    declaration.name = words.back();
    declaration.type = program.resolve(type_of(Tokens(words).first(words.size() - 1)));
  }
  return declaration;
}

// Parses the kernel whose keyword is at `first`. Returns nothing for a prototype.
std::optional<ParsedKernel> parse_kernel(const ParsedProgram& program, std::size_t first) {
  const Tokens tokens = program.tokens;
  std::size_t open = first + 1;
  while (open < tokens.size() && tokens[open] != "(") {
    open = tokens[open] == "__attribute__" ? closing(tokens, open + 1) + 1 : open + 1;
  }
  const std::size_t close = closing(tokens, open);
  std::size_t brace = close;
  while (brace < tokens.size() && tokens[brace] != "{" && tokens[brace] != ";") {
    ++brace;
  }
  if (brace == tokens.size() || tokens[brace] == ";" || !is_identifier(tokens[open - 1])) {
    return std::nullopt;
  }
  std::size_t head = first;
  while (head > 0 && tokens[head - 1] != "}" && tokens[head - 1] != ";") {
    --head;
  }
  const auto part = [&](std::size_t from, std::size_t to) {
    return Strings(tokens.begin() + from, tokens.begin() + to);
  };
  ParsedKernel kernel = {
      tokens[open - 1], part(head, brace), {}, part(brace, closing(tokens, brace))};
  for (std::size_t from = open + 1, to = from; from < close; from = ++to) {
    while (to < close && tokens[to] != ",") {
      to = tokens[to] == "(" ? closing(tokens, to) : to + 1;
    }
    if (Declaration argument = declaration_of(program, part(from, to));
        is_identifier(argument.name) && argument.name != "void") {
      kernel.arguments.push_back(std::move(argument));
    }
  }
  return kernel;
}

}  // namespace

std::size_t closing(Tokens tokens, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += contains(std::string_view("([{"), tokens[i].front()) ? 1 : 0;
    if (contains(std::string_view(")]}"), tokens[i].front()) && --depth == 0) {
      return i;
    }
  }
  return tokens.size();
}

std::vector<std::size_t> find_all(Tokens tokens, std::string_view pattern) {
  const Strings words = split(pattern, ' ');
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i + words.size() <= tokens.size(); ++i) {
    if (std::equal(
            words.begin(), words.end(), tokens.begin() + i,
            [](const auto& word, const auto& token) { return word == "?" || word == token; })) {
      places.push_back(i);
    }
  }
  return places;
}

std::string ParsedProgram::resolve(std::string word) const {
  // Macros may go round in a circle.
  for (std::size_t steps = 0; steps < definitions.size() && definitions.contains(word); ++steps) {
    word = definitions.at(word);
  }
  return word;
}

ParsedProgram parse_program(const std::string& source) {
  ParsedProgram program;
  bool goes_on = false;
  for (const std::string& line : split(without_comments(source), '\n')) {
    const Strings tokens = tokenize(line);
    const bool is_directive = goes_on || trim(line).starts_with('#');
    if (!is_directive) {
      program.tokens.insert(program.tokens.end(), tokens.begin(), tokens.end());
    } else if (!goes_on && tokens.size() > 2 && tokens[1] == "define") {
      program.definitions.emplace(tokens[2], type_of(Tokens(tokens).subspan(3)));
    }
    goes_on = is_directive && line.ends_with('\\');
  }
  note_typedefs(program);
  for (std::size_t i = 0; i < program.tokens.size(); ++i) {
    if (program.tokens[i] == "kernel" || program.tokens[i] == "__kernel") {
      if (std::optional<ParsedKernel> kernel = parse_kernel(program, i)) {
        program.kernels.push_back(std::move(*kernel));
      }
    }
  }
  return program;
}

}  // namespace clvet::user_suite
