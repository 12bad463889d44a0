// Calls of a conversion in which one argument is wrong.
#pragma once

#include <string_view>
#include <vector>

#include "clvet/color.hpp"
#include "oracle/color/conversions.hpp"

namespace clvet::color_suite {

// The images have sizes, channels and depths, and no place in memory yet.
struct BadCall {
  color::Image source;
  color::Image target;
};

struct BadArgumentKind {
  std::string_view name;
  // Empty if the conversion has no such rule. `depth` is one that it takes.
  std::vector<BadCall> (*calls)(const color_oracle::Conversion&, color_oracle::Depth depth);
  // A library has loops of its own for each depth, and a wrong size may reach them.
  bool has_case_per_depth = false;
};

const std::vector<BadArgumentKind>& bad_arguments();

}  // namespace clvet::color_suite
