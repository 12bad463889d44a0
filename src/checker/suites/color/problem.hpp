// All that describes one trial of a conversion.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "oracle/color/permitted.hpp"

namespace clvet::color_suite {

using namespace color_oracle;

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
  random,           // over the whole range of each component
  moderate,         // for a frame: the same, but YUV has three quarters of its chroma's range
  extremes,         // every combination of values at the ends and the middle of the range
  near_ties,        // colours whose result is nearly half-way between two codes
  ill_conditioned,  // nearly gray, black or white; for sums of floats, any sign and size
  any_float,        // NaN, infinities, and floats of any size
  every_color,      // a slab of the 2^24 colours, which make a square of `every_color_side`
  photo,            // the user's picture, repeated to fill the size
  given,            // those of ColorProblem::given
};

constexpr std::size_t every_color_side = 4096;

enum class Route {
  buffers,
  in_place,
  host,        // the implementation's call for host memory, where it has one
  host_tiles,  // the same, made to copy the image in many small tiles
};

struct ColorProblem {
  const Conversion* conversion;
  Depth depth;
  Channels channels;
  std::optional<Accuracy> accuracy;  // if empty, the values are not judged
  Geometry geometry;
  Pixels pixels = Pixels::random;
  Route route = Route::buffers;
  std::size_t first_row = 0;  // of `every_color`'s square
  bool repeats = false;       // the source repeats down the picture, which makes judging cheap
  std::shared_ptr<const std::vector<Color>> given = {};  // row by row
};

}  // namespace clvet::color_suite
