#include "color/names.hpp"

#include <algorithm>

#include "color/conversions.hpp"

namespace clvet::color {
namespace {

constexpr NamedCode enumerators[] = {
#include "color_names.inc"
};

// Unlike std::tolower, this does not depend on the program's locale.
char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// `side` is that side's part of the code's name, such as "bgra".
std::vector<std::size_t> channel_counts(const Format& format, std::string_view side) {
  const bool names_alpha = side.starts_with("bgra") || side.starts_with("rgba");
  std::vector<std::size_t> counts;
  for (const std::size_t count : {names_alpha ? 4 : 3, names_alpha ? 3 : 4, 2, 1}) {
    if (format.channels.contains(count)) {
      counts.push_back(count);
    }
  }
  return counts;
}

}  // namespace

std::span<const NamedCode> named_codes() {
  return enumerators;
}

bool is_name(std::string_view typed, std::string_view name) {
  return std::ranges::equal(typed, name, {}, ascii_lower);
}

std::optional<Code> find_code(std::string_view name) {
  constexpr std::string_view prefix = "color_";
  if (is_name(name.substr(0, prefix.size()), prefix)) {
    name.remove_prefix(prefix.size());
  }
  for (const NamedCode& row : enumerators) {
    if (is_name(name, row.name)) {
      return row.code;
    }
  }
  return std::nullopt;
}

CodeInfo describe(Code code) {
  const Family& family = find_conversion(code).family;
  const std::string_view name = std::ranges::find_if(enumerators, [&](const NamedCode& row) {
                                  return with_opencv_bits(row.code) == with_opencv_bits(code);
                                })->name;
  CodeInfo info = {name,
                   {},
                   channel_counts(family.source, name),
                   channel_counts(family.target, name.substr(name.find('2') + 1))};
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    if (family.depths.contains(depth)) {
      info.depths.push_back(depth);
    }
  }
  return info;
}

}  // namespace clvet::color
