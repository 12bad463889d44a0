#include "init/tokens.hpp"

#include <array>

#include "suites/user/source.hpp"

namespace clvet::user_suite::init {
namespace {

// A sign comes before any that is the start of it.
constexpr std::array long_signs = {
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};

bool is_digit_at(std::string_view text, std::size_t place) {
  return place < text.size() && text[place] >= '0' && text[place] <= '9';
}

std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (is_digit_at(text, text.starts_with('.') ? 1 : 0)) {
    const std::string_view exponents = lowercase(text.substr(0, 2)) == "0x" ? "pP" : "eE";
    while (end < text.size() &&
           (is_identifier_letter(text[end]) || text[end] == '.' ||
            ((text[end] == '+' || text[end] == '-') && contains(exponents, text[end - 1])))) {
      ++end;
    }
    return end;
  }
  if (text.front() == '"' || text.front() == '\'') {
    while (end < text.size() && text[end] != text.front()) {
      end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
  }
  const auto* sign =
      std::ranges::find_if(long_signs, [&](const char* one) { return text.starts_with(one); });
  return sign != long_signs.end()
             ? std::string_view(*sign).size()
             : std::max<std::size_t>(
                   std::ranges::find_if_not(text, is_identifier_letter) - text.begin(), 1);
}

}  // namespace

TokenReader::TokenReader(std::string_view text) {
  // A header's byte-order mark reaches the output.
  for (const std::string& line : split(replace_all(text, "\xEF\xBB\xBF", ""), '\n')) {
    for (std::string_view rest = trim(line).starts_with('#') ? "" : trim(line); !rest.empty();
         rest = trim(rest.substr(tokens_.back().size()))) {
      tokens_.emplace_back(rest.substr(0, token_length(rest)));
    }
  }
}

const std::string& TokenReader::peek(std::size_t ahead) const {
  return place + ahead < tokens_.size() ? tokens_[place + ahead] : nothing_;
}

bool TokenReader::take(std::string_view token) {
  const bool is_next = peek() == token;
  place += is_next ? 1 : 0;
  return is_next;
}

const std::string& TokenReader::next() {
  return is_at_end() ? throw SyntaxError() : tokens_[place++];
}

void TokenReader::require(std::string_view token) {
  if (!take(token)) {
    throw SyntaxError();
  }
}

void TokenReader::skip() {
  for (std::ptrdiff_t depth = 0; !is_at_end();) {
    const char first = tokens_[place++].front();
    depth += contains(std::string_view("([{"), first) ? 1 : 0;
    depth -= contains(std::string_view(")]}"), first) ? 1 : 0;
    if (depth <= 0) {
      return;
    }
  }
}

}  // namespace clvet::user_suite::init
