// The rounding modes that a conversion or a store of halves can name.
#pragma once

#include <optional>
#include <string>

#include "numeric/floats.hpp"

namespace clvet::builtin {

struct RoundingMode {
  std::string_view name;  // in a case's id
  std::optional<Rounding> rounding;
  std::string_view screen;  // that rounds to an integer in this way

  std::string suffix() const { return rounding ? "_" + std::string(name) : ""; }
};

constexpr std::array<RoundingMode, 5> rounding_modes = {{
    {"default", std::nullopt, "trunc"},
    {"rte", Rounding::nearest_even, "rint"},
    {"rtz", Rounding::toward_zero, "trunc"},
    {"rtp", Rounding::upward, "ceil"},
    {"rtn", Rounding::downward, "floor"},
}};

}  // namespace clvet::builtin
