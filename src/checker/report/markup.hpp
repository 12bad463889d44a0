// HTML and XML in which text stays text: whatever is not already Markup is escaped.
#pragma once

#include <string>
#include <string_view>

#include "text/format.hpp"

namespace clvet {

struct Markup {
  std::string text;

  Markup& operator+=(const Markup& more) {
    text += more.text;
    return *this;
  }
};

// Fit for an element's content or a quoted attribute. What XML 1.0 cannot hold, be it a control
// character or a byte that is not UTF-8, becomes U+FFFD.
std::string escaped(std::string_view text);

inline const std::string& as_markup(const Markup& piece) {
  return piece.text;
}
inline std::string as_markup(std::string_view text) {
  return escaped(text);
}
template <class Number>
requires std::is_arithmetic_v<Number> Number as_markup(Number number) {
  return number;
}

// As fmt::format. The format is a literal, and so is trusted.
template <class... Pieces>
Markup markup(const char* format, const Pieces&... pieces) {
  return {fmt::vformat(format, fmt::make_format_args(as_markup(pieces)...))};
}

}  // namespace clvet
