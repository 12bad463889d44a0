#include "text/strings.hpp"

#include <cctype>
#include <charconv>
#include <numeric>
#include <stdexcept>

#include "text/format.hpp"
#include "text/utf8.hpp"

namespace clvet {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// Whether it can be copied from a terminal or a page. Controls, the special spaces and the marks of
// direction are dropped or replaced on the way.
bool survives_copying(const Character& character) {
  const char32_t code = character.code;
  return character.length > 0 && code >= ' ' && (code < 0x7F || code > 0xA0) && code != 0xAD &&
         (code < 0x2000 || code > 0x206F) && code != 0xFEFF && (code < 0xFFF0 || code > 0xFFFF);
}

// The inside of a $'...' word, if plain quotes would not do.
std::optional<std::string> with_shell_escapes(std::string_view text) {
  std::string escaped;
  bool is_needed = false;
  for (std::size_t i = 0; i < text.size();) {
    const Character character = first_character(text.substr(i));
    // A page shows two spaces as one.
    const bool is_lost = !survives_copying(character) || text.substr(i).starts_with("  ");
    is_needed = is_needed || is_lost;
    if (is_lost || text[i] == '\'' || text[i] == '\\') {
      escaped += fmt::format("\\{:03o}", unsigned{static_cast<unsigned char>(text[i++])});
    } else {
      escaped += text.substr(i, character.length);
      i += character.length;
    }
  }
  return is_needed ? std::optional(escaped) : std::nullopt;
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.emplace_back(text);
  return pieces;
}

std::string join(const Strings& words, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text.append(i == 0 ? "" : separator).append(words[i]);
  }
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_quote(std::string_view text) {
  if (const std::optional<std::string> escaped = with_shell_escapes(text)) {
    return "$'" + *escaped + "'";
  }
  const bool plain = std::all_of(text.begin(), text.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains(std::string_view("_-+=/.,:@%"), letter);
  });
  return plain && !text.empty() ? std::string(text) : "'" + join(split(text, '\''), "'\\''") + "'";
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::replace_if(
      safe.begin(), safe.end(),
      [](unsigned char letter) { return std::iscntrl(letter) != 0 && letter != '\n'; }, ' ');
  return safe;
}

std::string unknown_name(std::string_view kind, std::string_view word, const Strings& valid) {
  constexpr std::size_t most_shown = 8;
  // No name is this long, and the distance costs the product of the lengths.
  const std::string typed = lowercase(word.substr(0, 200));
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& name : valid) {
    ranked.emplace_back(edit_distance(typed, lowercase(name)), name);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  Strings nearest;
  for (std::size_t i = 0; i < std::min(ranked.size(), most_shown); ++i) {
    nearest.push_back(ranked[i].second);
  }
  return fmt::format("unknown {} '{}'; nearest valid names: {}", kind, word.substr(0, typed.size()),
                     join(nearest, ", "));
}

void throw_missing_row(std::string_view name) {
  throw std::logic_error(fmt::format("no table row is named '{}'", name));
}

}  // namespace clvet
