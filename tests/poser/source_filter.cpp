#include "poser/source_filter.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace posed {
namespace {

bool is_digit(char letter) {
  return std::isdigit(static_cast<unsigned char>(letter)) != 0;
}

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Whether `word` is `type`, a vector of it, or a conversion to either, such as convert_long4_sat.
bool names_type(std::string_view word, std::string_view type) {
  bool may_have_suffix = false;
  if (word.starts_with("convert_")) {
    word.remove_prefix(word.find('_') + 1);
    may_have_suffix = true;
  } else if (word.starts_with("as_")) {
    word.remove_prefix(word.find('_') + 1);
  }
  if (!word.starts_with(type)) {
    return false;
  }
  const std::size_t end = word.find_first_not_of("0123456789", type.size());
  return end == std::string_view::npos || (may_have_suffix && word[end] == '_');
}

// C gives a literal the first type that holds it, and only octal and hexadecimal ones may become
// unsigned without a suffix.
bool is_long_literal(const std::string& word) {
  char* end = nullptr;
  const std::uint64_t value = std::strtoull(word.c_str(), &end, 0);
  const std::string_view suffix = end;
  if (suffix.find_first_not_of("uUlL") != std::string_view::npos) {
    return false;
  }
  const bool may_be_unsigned = !suffix.empty() || word[0] == '0';
  return suffix.find_first_of("lL") != std::string_view::npos ||
         value > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
}

bool needs_int64(const std::string& word) {
  return is_digit(word[0]) ? is_long_literal(word)
                           : names_type(word, "long") || names_type(word, "ulong") ||
                                 word == "LONG_MIN" || word == "LONG_MAX" || word == "ULONG_MAX";
}

bool needs_doubles(std::string_view word) {
  return names_type(word, "double") || word.starts_with("DBL_");
}

// The end of the comment, string, word or number that begins at `at`, or else the next place.
std::size_t end_of_token(std::string_view source, std::size_t at) {
  const std::string_view rest = source.substr(at);
  if (rest.starts_with("//")) {
    return std::min(source.find('\n', at), source.size());
  }
  if (rest.starts_with("/*")) {
    return std::min(source.find("*/", at + 2), source.size() - 2) + 2;
  }
  std::size_t length = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n') {
      length += rest[length] == '\\' ? 2 : 1;
    }
    return std::min(at + length + 1, source.size());
  }
  const bool is_number =
      is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
  while ((is_number || is_in_word(rest[0])) && length < rest.size() &&
         (is_in_word(rest[length]) || (is_number && rest[length] == '.'))) {
    ++length;
  }
  return at + length;
}

}  // namespace

std::string without_absent_types(std::string_view source, const Profile& profile) {
  std::string filtered;
  std::string previous;
  // The preprocessor's own arithmetic has 64 bits on any device.
  bool is_in_condition = false;
  for (std::size_t at = 0; at < source.size();) {
    const std::string token(source.substr(at, end_of_token(source, at) - at));
    at += token.size();
    if (previous == "#" && (token == "if" || token == "elif")) {
      is_in_condition = true;
    } else if (token == "\n" && previous != "\\") {
      is_in_condition = false;
    }
    if (profile.int64 == 0 && !is_in_condition && needs_int64(token)) {
      filtered += "no_64_bit_integers_for_";
    } else if (profile.doubles == 0 && needs_doubles(token)) {
      filtered += "no_doubles_for_";
    }
    filtered += token;
    previous = token == " " ? previous : token;
  }
  return filtered;
}

}  // namespace posed
