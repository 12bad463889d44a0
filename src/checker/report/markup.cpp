#include "report/markup.hpp"

#include <array>
#include <bit>

namespace clvet {
namespace {

// Of the well-formed UTF-8 character that begins `text`, if XML allows it; else 0.
std::size_t character_length(std::string_view text) {
  constexpr std::array<char32_t, 5> least = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) {
    return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
  }
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) {
    return 0;
  }
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) {
      return 0;
    }
    code = code << 6 | (next & 0x3FU);
  }
  const bool is_barred = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF;
  return code >= least.at(length) && code <= 0x10FFFF && !is_barred ? length : 0;
}

std::string_view entity_for(char letter) {
  switch (letter) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    case '\r':
      return "&#13;";
    default:
      return {};
  }
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  std::size_t copied = 0;
  for (std::size_t i = 0; i < text.size();) {
    // Most of any text is letters, and a JUnit file can be a gigabyte.
    if (text[i] > '>' && text[i] <= '~') {
      ++i;
      continue;
    }
    const std::string_view entity = entity_for(text[i]);
    if (const std::size_t length = character_length(text.substr(i)); entity.empty() && length > 0) {
      i += length;
      continue;
    }
    safe.append(text.substr(copied, i - copied)).append(entity.empty() ? "\uFFFD" : entity);
    copied = ++i;
  }
  return safe.append(text.substr(copied));
}

}  // namespace clvet
