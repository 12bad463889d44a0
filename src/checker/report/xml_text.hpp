#pragma once

#include <string>

#include "text/utf8.hpp"

namespace clvet {

// Replaces each byte that XML 1.0 cannot hold with U+FFFD: control characters, U+FFFE, U+FFFF and
// invalid UTF-8. The template engine and the XML library escape markup, but let these through.
inline std::string valid_xml_text(std::string_view text) {
  std::string valid;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < text.size();) {
    const auto [code, length] = first_character(text.substr(i));
    const bool is_control = code < ' ' && code != '\t' && code != '\n' && code != '\r';
    if (length > 0 && !is_control && code != 0xFFFE && code != 0xFFFF) {
      i += length;
    } else {
      valid.append(text.substr(copied, i - copied)).append("\uFFFD");
      copied = ++i;
    }
  }
  return valid.append(text.substr(copied));
}

}  // namespace clvet
