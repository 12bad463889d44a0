#pragma once

#include "numeric/random.hpp"
#include "oracle/image/sampling.hpp"

namespace clvet::image_suite {

// Which layers of an array are asked for. Each is a promise of its own.
enum class Layers {
  inside,
  tie,      // half-way between two
  outside,  // before the first or past the last
};

// Coordinates on, just before and just after each edge, far outside and negative; then `extra`
// random ones. All are defined for the sampler, and there may be none.
std::vector<oracle::Coordinate> probing_coordinates(const oracle::Image& image,
                                                    const oracle::Sampler& sampler, Layers layers,
                                                    std::size_t extra, Random& random);

// Each pixel's own coordinates.
std::vector<oracle::Coordinate> every_pixel(const oracle::Image& image);

}  // namespace clvet::image_suite
