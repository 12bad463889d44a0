// im2col, col2im and convgemm are sums over rearranged views of their operands.
#pragma once

#include "oracle/blas/matrix.hpp"

namespace clvet::blas_oracle {

// One axis of a window that slides over an image.
struct Slide {
  std::size_t pixels = 1;
  std::size_t taps = 1;
  std::size_t padding = 0;
  std::size_t stride = 1;
  std::size_t dilation = 1;

  // How many places the window can take.
  std::size_t places() const;
};

struct Window {
  std::size_t channels = 1;
  Slide down;
  Slide across;
  bool flipped = false;  // a convolution, as against a cross-correlation

  std::size_t pixels() const { return channels * down.pixels * across.pixels; }
  std::size_t patch_size() const { return channels * down.taps * across.taps; }
  std::size_t places() const { return down.places() * across.places(); }

  // A column for each place, with what the window covers there; padding is zero. `image` is a
  // vector, by channel, row and column.
  Matrix patches(const Matrix& image) const;
  // A row for each pixel, with the elements of `patches` that cover it and zeros for the rest.
  Matrix overlaps(const Matrix& patches) const;
};

}  // namespace clvet::blas_oracle
