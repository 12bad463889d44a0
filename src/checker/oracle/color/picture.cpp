#include "oracle/color/picture.hpp"

#include <algorithm>
#include <cstdint>

namespace clvet::color_oracle {

bool Picture::owns(std::size_t x, std::size_t y, std::size_t component) const {
  return format.model != Model::video || component == 0 ||
         (x % 2 == 0 && (y % 2 == 0 || !format.is_420()));
}

std::size_t Picture::locate(std::size_t x, std::size_t y, std::size_t component) const {
  if (format.layout == Layout::interleaved) {
    const bool reversed = channels >= 3 && component < 3 && format.order == "bgr";
    return y * step() +
           (x * channels + (reversed ? 2 - component : component)) * sample_bytes(depth);
  }
  const std::size_t place = format.order.find("yuv"[component]);
  if (format.layout == Layout::pairs) {
    return y * step() + (component == 0 ? 2 * x : x / 2 * 4) + place;
  }
  if (component == 0) {
    return y * step() + x;
  }
  if (format.layout == Layout::semi_planar) {
    return (height + y / 2) * step() + x / 2 * 2 + place;
  }
  // The chroma planes follow the luma, and are packed into rows of the picture's full width.
  const std::size_t index = (place * (height / 2) + y / 2) * (width / 2) + x / 2;
  return (height + index / width) * step() + index % width;
}

Color Picture::get(const std::byte* first, std::size_t x, std::size_t y) const {
  Color color = {};
  for (std::size_t component = 0; component < components(); ++component) {
    color[component] = get(first, x, y, component);
  }
  return color;
}

void Picture::set(std::byte* first, std::size_t x, std::size_t y, const Color& color) const {
  // A pixel that does not own one of the chroma components owns neither.
  for (std::size_t component = 0; component < components() && owns(x, y, component); ++component) {
    std::byte* sample = first + locate(x, y, component);
    if (depth == Depth::f32) {
      store(sample, static_cast<float>(color[component]));
    } else {
      const double code = std::clamp(color[component] + 0.5, 0.0, peak_value(depth));
      sample_type(depth).store_bits(sample, static_cast<std::uint16_t>(code));
    }
  }
}

}  // namespace clvet::color_oracle
