#pragma once

#include <array>
#include <string_view>

#include "numeric/bytes.hpp"
#include "oracle/image/format.hpp"

namespace clvet::oracle {

// One of the six image types.
struct Dim {
  std::string_view name;
  std::string_view symbol;  // "CL_MEM_OBJECT_IMAGE2D"
  std::uint32_t code;
  std::size_t axes;  // those that a sampler addresses and filters
  bool is_array = false;
  bool is_buffer = false;

  // The layer, if there is one, is the coordinate after the axes.
  std::size_t rank() const { return axes + (is_array ? 1 : 0); }
  bool has_rows() const { return axes > 1; }
};

constexpr std::array<Dim, 6> dims = {{
    {"1d", "CL_MEM_OBJECT_IMAGE1D", 0x10F4, 1},
    {"1d_buffer", "CL_MEM_OBJECT_IMAGE1D_BUFFER", 0x10F6, 1, false, true},
    {"1d_array", "CL_MEM_OBJECT_IMAGE1D_ARRAY", 0x10F5, 1, true},
    {"2d", "CL_MEM_OBJECT_IMAGE2D", 0x10F1, 2},
    {"2d_array", "CL_MEM_OBJECT_IMAGE2D_ARRAY", 0x10F3, 2, true},
    {"3d", "CL_MEM_OBJECT_IMAGE3D", 0x10F2, 3},
}};

// A position or a size, in the form of the API's origin and region: the layer follows the axes.
using Triple = std::array<std::size_t, 3>;

struct Region {
  Triple origin;
  Triple size;
};

constexpr std::size_t volume(const Triple& size) {
  return size[0] * size[1] * size[2];
}

// The position that is `index` steps from the start, the first axis varying fastest.
constexpr Triple position_at(std::size_t index, const Triple& size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

// Pixels in host memory, with no gaps.
struct Image {
  const Dim* dim;
  Format format;
  Triple size;
  Bytes bytes;

  // Creates an image of zeros. Extents of `wanted` beyond the type's rank become 1.
  Image(const Dim& image_type, Format pixel_format, const Triple& wanted);

  std::size_t offset(const Triple& at) const {
    return (at[0] + size[0] * (at[1] + size[1] * at[2])) * format.pixel_size;
  }
  std::byte* pixel(const Triple& at) { return &bytes[offset(at)]; }
  const std::byte* pixel(const Triple& at) const { return &bytes[offset(at)]; }

  Image crop(const Region& region) const;
  void paste(const Image& part, const Triple& origin);
};

}  // namespace clvet::oracle
