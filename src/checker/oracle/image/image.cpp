#include "oracle/image/image.hpp"

#include <algorithm>

namespace clvet::oracle {
namespace {

void copy_rows(const Image& from, const Triple& from_origin, Image& to, const Triple& to_origin,
               const Triple& size) {
  for (std::size_t z = 0; z < size[2]; ++z) {
    for (std::size_t y = 0; y < size[1]; ++y) {
      std::copy_n(from.pixel({from_origin[0], from_origin[1] + y, from_origin[2] + z}),
                  size[0] * from.format.pixel_size,
                  to.pixel({to_origin[0], to_origin[1] + y, to_origin[2] + z}));
    }
  }
}

}  // namespace

Image::Image(const Dim& image_type, Format pixel_format, const Triple& wanted)
    : dim(&image_type), format(std::move(pixel_format)), size(wanted) {
  std::fill(size.begin() + static_cast<std::ptrdiff_t>(dim->rank()), size.end(), 1);
  bytes.resize(volume(size) * format.pixel_size);
}

Image Image::crop(const Region& region) const {
  Image part(*dim, format, region.size);
  copy_rows(*this, region.origin, part, {}, part.size);
  return part;
}

void Image::paste(const Image& part, const Triple& origin) {
  copy_rows(part, {}, *this, origin, part.size);
}

}  // namespace clvet::oracle
