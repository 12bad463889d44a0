// The checks that come before anything is enqueued. Each throws ArgumentError.
#pragma once

#include <string>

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

// The names by which errors refer to an image's members.
struct MemberNames {
  std::string prefix;  // "source.", or "source.planes[1]."
  const char* step = "step";
};

// These two fill in the step. `denied` is the access flag that would stop the kernel from using the
// buffer as it must.
void check_in_buffer(Image& image, const MemberNames& names, cl_mem_flags denied);
void check_on_host(Image& image, const MemberNames& names);

void require_any_depth(Depth depth, const std::string& argument);
void require_sides(Size size, const std::string& prefix);

// If the image is in a sub-buffer, describes the same bytes in the parent buffer.
Image in_parent(Image image);
bool share_a_byte(const Image& a, const Image& b);

std::size_t sample_bytes(Depth depth);
std::size_t pixel_bytes(const Image& image);
std::size_t row_bytes(const Image& image);
// From the first byte of a checked image to its last.
std::size_t span_bytes(const Image& image);

}  // namespace clvet::color
