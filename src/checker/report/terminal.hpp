#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace clvet {

// Writes and flushes. Throws if the text did not get there.
void print(std::FILE* stream, std::string_view text);

// Colour, where there is a terminal and NO_COLOR does not forbid it. It never carries meaning that
// the words lack.
class Style {
 public:
  Style() = default;
  explicit Style(std::FILE* stream);

  std::string good(std::string_view text) const { return paint("32", text); }
  std::string bad(std::string_view text) const { return paint("1;31", text); }
  std::string strong(std::string_view text) const { return paint("1", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool color_ = false;
};

// Columns two spaces apart. The first `left_aligned` are text and the rest numbers.
std::string format_table(const std::vector<Strings>& rows, std::size_t left_aligned);

// "85.3 us", "1.20 s", "3 min 05 s".
std::string format_seconds(double seconds);

}  // namespace clvet
