// The pixels, colours and coordinates that tests use: edge cases first, and nothing undefined.
#pragma once

#include "oracle/image/sampling.hpp"
#include "suites/image/support.hpp"

namespace clvet::image_suite {

// Pixels that any operation must keep bit for bit, and that may be filtered: no NaN, infinity or
// denormal, and not the second code for -1.
Image random_image(const Kind& kind, const Triple& size, Random& random);

// Images that between them hold, in every channel, each code of a type of up to 16 bits (a sample
// of them without `exhaustive`), or the edge cases of a wider one.
std::vector<Image> code_images(const Kind& kind, bool exhaustive, Random& random);

// The classes of value that are written. Each class has cases of its own.
Strings value_classes(const Format& format, bool half_builtin);

// Colours that between them hold, in every channel, each directed value of the class.
std::vector<oracle::Color> directed_colors(const Format& format, std::string_view value_class,
                                           bool half_builtin, bool exhaustive, Random& random);

// A size for about `pixels` pixels, or as many as fit one launch; within any device's limits.
Triple size_for(const Dim& dim, std::size_t pixels);

// Which layers of an array are read. Each choice has cases of its own.
enum class Layers {
  inside,
  tie,      // half-way between two
  outside,  // before the first or past the last
};

// Coordinates on, just before and just after each edge, far outside and negative; then `extra`
// random ones. All are defined for the sampler, and there may be none.
std::vector<oracle::Coordinate> probing_coordinates(const Image& image,
                                                    const oracle::Sampler& sampler, Layers layers,
                                                    std::size_t extra, Random& random);

// Each pixel's own coordinates.
std::vector<oracle::Coordinate> every_pixel(const Image& image);

}  // namespace clvet::image_suite
