#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

using Strings = std::vector<std::string>;

// Keeps empty pieces, so "a,,b" has three.
Strings split(std::string_view text, char separator);
std::string join(const Strings& words, std::string_view separator);
std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);

// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

// One shell word that stands for exactly `text`.
std::string shell_quote(std::string_view text);

// `text` with control characters other than line feeds made harmless to a terminal.
std::string printable(std::string_view text);

// "unknown KIND 'WORD'; ..." with the valid names nearest to `word`.
std::string unknown_name(std::string_view kind, std::string_view word, const Strings& valid);

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

inline void add_unique(Strings& words, std::string_view word) {
  if (!contains(words, word)) {
    words.emplace_back(word);
  }
}

// A table is a range of rows that each have a `name`.
template <class Table>
Strings names_of(const Table& table) {
  Strings names;
  for (const auto& row : table) {
    names.emplace_back(row.name);
  }
  return names;
}

template <class Table>
const typename Table::value_type* find_named(const Table& table, std::string_view name) {
  for (const auto& row : table) {
    if (row.name == name) {
      return &row;
    }
  }
  return nullptr;
}

[[noreturn]] void throw_missing_row(std::string_view name);

// For a name that came from the same table: its absence is our fault, not the user's.
template <class Table>
const typename Table::value_type& row_named(const Table& table, std::string_view name) {
  const auto* row = find_named(table, name);
  if (row == nullptr) {
    throw_missing_row(name);
  }
  return *row;
}

}  // namespace clvet
