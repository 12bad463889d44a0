// The checks that come before anything is enqueued. Each throws ArgumentError.
#pragma once

#include "color/conversions.hpp"

namespace clvet::color {

// A conversion whose arguments have been checked, with their steps filled in. An image in host
// memory has a null buffer, and its address is stored in `offset`.
struct Job {
  const Conversion& conversion;
  Image source;
  Image target;
  std::size_t width;  // of the picture
  std::size_t height;

  bool is_empty() const { return width == 0 || height == 0; }
};

Job checked_job(Code code, const Image& source, const Image& target);
Job checked_job(Code code, const ConstHostImage& source, const HostImage& target);

// The bytes that an image yet to be allocated needs.
std::size_t checked_size(const HostImage& image);

std::size_t pixel_bytes(const Image& image);
std::size_t row_bytes(const Image& image);
// From the first byte of a checked image to its last.
std::size_t span_bytes(const Image& image);

}  // namespace clvet::color
