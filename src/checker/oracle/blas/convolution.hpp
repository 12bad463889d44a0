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

  // The number of positions that the window can take, which is the output's size on this axis.
  std::size_t positions() const;
};

struct Window {
  std::size_t channels = 1;
  Slide down;
  Slide across;
  bool flipped = false;  // a convolution, as against a cross-correlation

  std::size_t pixels() const { return channels * down.pixels * across.pixels; }
  std::size_t patch_size() const { return channels * down.taps * across.taps; }
  std::size_t positions() const { return down.positions() * across.positions(); }

  // The im2col matrix: a column for each position of the window, with the pixels that it covers.
  // Padding is zero. `image` is a vector, ordered by channel, row and column.
  Matrix patches(const Matrix& image) const;
  // The terms that col2im adds: a row for each pixel, with the elements of `patches` that cover it,
  // and zeros elsewhere.
  Matrix overlaps(const Matrix& patches) const;
};

}  // namespace clvet::blas_oracle
