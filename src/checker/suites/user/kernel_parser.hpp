// What can be told of a kernel from its text alone, with no compiler and perhaps without its
// macros.
#pragma once

#include <map>
#include <span>

#include "text/strings.hpp"

namespace clvet::user_suite {

using Tokens = std::span<const std::string>;

// The place of the bracket that closes the one at `open`, or the end.
std::size_t closing(Tokens tokens, std::size_t open);
// Each place where `pattern` stands. In it, words are set apart by spaces and ? is any one token.
std::vector<std::size_t> find_all(Tokens tokens, std::string_view pattern);

inline bool has(Tokens tokens, std::string_view pattern) {
  return !find_all(tokens, pattern).empty();
}

struct Declaration {
  std::string name;
  std::string type;    // with macros and typedefs followed, and less any pointer
  Strings qualifiers;  // without their underscores
  bool is_pointer = false;

  bool has(std::string_view qualifier) const { return contains(qualifiers, qualifier); }
};

struct ParsedKernel {
  std::string name;
  Strings attributes;
  std::vector<Declaration> arguments;
  Strings body;
};

struct ParsedProgram {
  std::vector<ParsedKernel> kernels;
  Strings tokens;  // but for the preprocessor's lines
  // Macros and typedefs, each with its last word.
  std::map<std::string, std::string> definitions;

  std::string resolve(std::string word) const;
};

ParsedProgram parse_program(const std::string& source);

}  // namespace clvet::user_suite
