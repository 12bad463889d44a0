// The names of the codes.
#pragma once

#include <span>
#include <string_view>

#include "clvet/color.hpp"

namespace clvet::color {

struct NamedCode {
  std::string_view name;
  Code code;
};

// Every enumerator of Code. Of those with one value, the main one comes first.
std::span<const NamedCode> named_codes();

// Whether `typed` is the lower-case `name` in any letter case.
bool is_name(std::string_view typed, std::string_view name);

}  // namespace clvet::color
