#pragma once

#include "harness/test.hpp"

namespace clvet::color_suite {

// Where an image lies in its buffer, in bytes.
struct Placement {
  std::size_t offset = 0;
  std::size_t row_gap = 0;
};

struct Geometry {
  std::size_t width;
  std::size_t height;
  Placement source = {};
  Placement target = {};
  std::size_t tail = 64;  // with none, a memory checker sees a read past the end
};

enum class Pixels {
  random,
  extremes,     // every combination of values at the ends and the middle of the range
  near_ties,    // colours whose gray is nearly half-way between two codes
  every_color,  // the 2^24 colours in order
};

enum class Closeness { formula, exact };

struct Problem {
  Geometry geometry;
  Pixels pixels;
  Closeness closeness;
};

void add_conversion(Trials& trials, Case& context, const Problem& problem);

}  // namespace clvet::color_suite
