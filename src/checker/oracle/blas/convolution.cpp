#include "oracle/blas/convolution.hpp"

#include <optional>

namespace clvet::blas_oracle {
namespace {

using Index = std::optional<std::size_t>;

Index input_index(const Slide& slide, std::size_t position, std::size_t tap) {
  // In the padding before the image, the unsigned subtraction wraps to an index past its end.
  const std::size_t pixel = position * slide.stride + tap * slide.dilation - slide.padding;
  return pixel < slide.pixels ? Index(pixel) : std::nullopt;
}

Index output_index(const Slide& slide, std::size_t pixel, std::size_t tap) {
  const std::size_t position = (pixel + slide.padding - tap * slide.dilation) / slide.stride;
  return position < slide.positions() && input_index(slide, position, tap) == pixel
             ? Index(position)
             : std::nullopt;
}

}  // namespace

std::size_t Slide::positions() const {
  const std::size_t padded = pixels + 2 * padding;
  const std::size_t dilated_size = dilation * (taps - 1) + 1;
  return padded < dilated_size ? 0 : (padded - dilated_size) / stride + 1;
}

Matrix Window::patches(const Matrix& image) const {
  const std::size_t taps = down.taps * across.taps;
  const std::size_t width = across.positions();
  return {{patch_size(), positions()}, [=, *this](std::size_t i, std::size_t position) {
            const std::size_t tap = flipped ? taps - 1 - i % taps : i % taps;
            const Index y = input_index(down, position / width, tap / across.taps);
            const Index x = input_index(across, position % width, tap % across.taps);
            return y && x ? image.at((i / taps * down.pixels + *y) * across.pixels + *x) : 0;
          }};
}

Matrix Window::overlaps(const Matrix& patches) const {
  const std::size_t taps = down.taps * across.taps;
  return {{pixels(), taps}, [=, *this](std::size_t pixel, std::size_t tap) {
            const std::size_t line = pixel / across.pixels;
            const Index y = output_index(down, line % down.pixels, tap / across.taps);
            const Index x = output_index(across, pixel % across.pixels, tap % across.taps);
            const std::size_t i = line / down.pixels * taps + (flipped ? taps - 1 - tap : tap);
            return y && x ? patches.at(i, *y * across.positions() + *x) : 0;
          }};
}

}  // namespace clvet::blas_oracle
