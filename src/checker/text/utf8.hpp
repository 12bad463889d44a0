#pragma once

#include <string_view>

namespace clvet {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  // in bytes; 0 if they are not well-formed UTF-8
};

// `text` is not empty.
Character first_character(std::string_view text);
bool is_utf8(std::string_view text);

}  // namespace clvet
