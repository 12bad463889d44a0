// The tokens of a preprocessed program, and a parser's place in them.
#pragma once

#include <stdexcept>

#include "text/strings.hpp"

namespace clvet::user_suite::init {

struct SyntaxError : std::exception {};

class TokenReader {
 public:
  // It leaves out any line that is still a directive, such as a #pragma.
  explicit TokenReader(std::string_view text);

  bool is_at_end() const { return place >= tokens_.size(); }
  // Empty beyond the end.
  const std::string& peek(std::size_t ahead = 0) const;
  bool take(std::string_view token);
  // These throw SyntaxError.
  const std::string& next();
  void require(std::string_view token);

  // Goes past the next token and, if it opens a bracket, past all up to the one that closes it.
  void skip();

  std::size_t place = 0;

 private:
  Strings tokens_;
  std::string nothing_;
};

}  // namespace clvet::user_suite::init
