#include "oracle/color/picture.hpp"

#include <cmath>
#include <cstdint>

#include "numeric/bytes.hpp"

namespace clvet::color_oracle {

std::size_t sample_bytes(Depth depth) {
  return depth == Depth::u8 ? 1 : (depth == Depth::u16 ? 2 : 4);
}

double top_of(Depth depth) {
  return depth == Depth::u8 ? 255 : (depth == Depth::u16 ? 65535 : 1);
}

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

double Picture::get(const std::byte* first, std::size_t x, std::size_t y,
                    std::size_t component) const {
  const std::byte* sample = first + locate(x, y, component);
  switch (depth) {
    case Depth::u8:
      return load<std::uint8_t>(sample);
    case Depth::u16:
      return load<std::uint16_t>(sample);
    default:
      return load<float>(sample);
  }
}

Color Picture::get(const std::byte* first, std::size_t x, std::size_t y) const {
  Color color = {};
  for (std::size_t component = 0; component < components(); ++component) {
    color[component] = get(first, x, y, component);
  }
  return color;
}

void Picture::set(std::byte* first, std::size_t x, std::size_t y, const Color& color) const {
  for (std::size_t component = 0; component < components(); ++component) {
    if (!owns(x, y, component)) {
      continue;
    }
    std::byte* sample = first + locate(x, y, component);
    const double code = std::clamp(color[component] + 0.5, 0.0, top_of(depth));
    if (depth == Depth::u8) {
      store(sample, static_cast<std::uint8_t>(code));
    } else if (depth == Depth::u16) {
      store(sample, static_cast<std::uint16_t>(code));
    } else {
      store(sample, static_cast<float>(color[component]));
    }
  }
}

}  // namespace clvet::color_oracle
