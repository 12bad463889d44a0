#pragma once

#include <array>
#include <string_view>

namespace clvet {

// Why we may insist on a result, strongest first.
enum class Basis {
  spec,     // a specification or a documented interface says so
  derived,  // it follows from rounding analysis
  policy,   // the specification is silent: our documented limit
};

constexpr std::array<std::string_view, 3> basis_names = {"spec", "derived", "policy"};

constexpr std::string_view name_of(Basis basis) {
  return basis_names.at(static_cast<std::size_t>(basis));
}

struct Bound {
  Basis basis;
  std::string_view rule;  // the section of the specification, or the heading in our docs
};

}  // namespace clvet
