#include "kernels/color/arguments.hpp"

#include <array>

#include "cl/query.hpp"

namespace clvet::color {
namespace {

using std::to_string;

struct DepthInfo {
  const char* name;
  std::size_t size;
};

const DepthInfo& info_of(Depth depth) {
  static constexpr std::array<DepthInfo, 3> depths = {{{"u8", 1}, {"u16", 2}, {"f32", 4}}};
  return depths.at(static_cast<std::size_t>(depth));
}

std::string size_of(const Image& image) {
  return to_string(image.width) + "x" + to_string(image.height);
}

// By division, since the products could overflow.
bool fits(const Image& image, std::size_t room) {
  return image.offset <= room && row_bytes(image) <= room - image.offset &&
         image.height - 1 <= (room - image.offset - row_bytes(image)) / image.step;
}

// The same bytes, as a part of the buffer that owns them.
Image in_parent(Image image) {
  if (auto* parent =
          cl::query<cl_mem>(clGetMemObjectInfo, image.buffer, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    image.offset += cl::query<std::size_t>(clGetMemObjectInfo, image.buffer, CL_MEM_OFFSET);
    image.buffer = parent;
  }
  return image;
}

// Row by row, since two regions side by side in one picture interleave without touching.
bool share_a_byte(const Image& a, const Image& b) {
  if (a.buffer != b.buffer) {
    return false;
  }
  for (std::size_t i = 0, j = 0; i < a.height && j < b.height;) {
    const std::size_t first_a = a.offset + i * a.step;
    const std::size_t first_b = b.offset + j * b.step;
    if (first_a + row_bytes(a) <= first_b) {
      ++i;
    } else if (first_b + row_bytes(b) <= first_a) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

}  // namespace

std::size_t row_bytes(const Image& image) {
  return image.width * image.channels * info_of(image.depth).size;
}

Image checked(Image image, const std::string& name, Depth depth, std::size_t channels) {
  if (image.depth != depth) {
    throw ArgumentError(name + ".depth",
                        std::string("this conversion takes ") + info_of(depth).name);
  }
  if (image.channels != channels) {
    throw ArgumentError(name + ".channels", "this conversion takes " + to_string(channels) +
                                                ", not " + to_string(image.channels));
  }
  if (image.width == 0 || image.height == 0) {
    return image;
  }
  if (image.buffer == nullptr) {
    throw ArgumentError(name + ".buffer", "it is null");
  }
  const auto room = cl::query<std::size_t>(clGetMemObjectInfo, image.buffer, CL_MEM_SIZE);
  const bool row_fits = image.width <= room / (channels * info_of(depth).size);
  image.step = image.step == 0 ? row_bytes(image) : image.step;
  if (row_fits && image.step < row_bytes(image)) {
    throw ArgumentError(name + ".step", to_string(image.step) + " is less than a row's " +
                                            to_string(row_bytes(image)) + " bytes");
  }
  if (!row_fits || !fits(image, room)) {
    throw ArgumentError(name + ".buffer", "its " + to_string(room) + " bytes do not hold " +
                                              size_of(image) + " pixels at offset " +
                                              to_string(image.offset) + " with step " +
                                              to_string(image.step));
  }
  return image;
}

void require_compatible(const Image& source, const Image& target) {
  if (source.width != target.width || source.height != target.height) {
    throw ArgumentError(source.width != target.width ? "target.width" : "target.height",
                        "the target is " + size_of(target) + " and the source " + size_of(source));
  }
  if (source.width != 0 && source.height != 0 &&
      share_a_byte(in_parent(source), in_parent(target))) {
    throw ArgumentError("target.buffer", "the target overlaps the source");
  }
}

}  // namespace clvet::color
