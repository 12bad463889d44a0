#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace clvet {

// Writes and flushes. Throws if the text did not get there.
void print(std::FILE* stream, std::string_view text);

// Colours text if the stream is a terminal and NO_COLOR is not set. The words must be enough
// without the colour.
class Style {
 public:
  explicit Style(std::FILE* stream);

  std::string good(std::string_view text) const { return paint("32", text); }
  std::string bad(std::string_view text) const { return paint("1;31", text); }
  std::string strong(std::string_view text) const { return paint("1", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool color_ = false;
};

// Puts two spaces between columns. All but the first `left_aligned` are aligned to the right.
std::string format_table(const std::vector<Strings>& rows, std::size_t left_aligned);

// "85.3 us", "1.20 s", "3 min 05 s".
std::string format_seconds(double seconds);

}  // namespace clvet
