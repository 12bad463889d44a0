#include "report/terminal.hpp"

#include <cmath>
#include <cstdlib>
#include <system_error>

#include "platform/system.hpp"
#include "text/format.hpp"

namespace clvet {

void print(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

Style::Style(std::FILE* stream) {
  const char* no_color = std::getenv("NO_COLOR");
  color_ = is_terminal(stream) && (no_color == nullptr || *no_color == '\0');
}

std::string Style::paint(std::string_view code, std::string_view text) const {
  return color_ ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

std::string format_table(const std::vector<Strings>& rows, std::size_t left_aligned) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += i < left_aligned ? row[i] + padding : padding + row[i];
      line += widths[i] == 0 ? "" : "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string format_seconds(double seconds) {
  if (seconds >= 100) {
    const long whole = std::lround(seconds);
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  }
  const char* unit = "s";
  for (const char* smaller : {"ms", "us"}) {
    if (seconds < 0.9995) {
      seconds *= 1000;
      unit = smaller;
    }
  }
  const int decimals = seconds < 9.995 ? 2 : (seconds < 99.95 ? 1 : 0);
  return fmt::format("{:.{}f} {}", seconds, decimals, unit);
}

}  // namespace clvet
