// Cuts a job on host memory into tiles of bounded size, each of which is a small image of the same
// format. Arithmetic alone: no OpenCL call is made.
#pragma once

#include <vector>

#include "color/arguments.hpp"

namespace clvet::color {

// A rectangle of bytes, with its position both in the whole image and in a tile's own image.
struct Block {
  std::size_t whole_offset;  // from the whole image's first pixel
  std::size_t whole_step;
  std::size_t tile_offset;
  std::size_t tile_step;
  std::size_t row_bytes;
  std::size_t rows;

  bool is_contiguous() const {
    return rows == 1 || (whole_step == row_bytes && tile_step == row_bytes);
  }
};

struct Tile {
  Job job;  // its images have no gaps, and their buffers are not set yet
  std::vector<Block> source_blocks;
  std::vector<Block> target_blocks;
};

class Tiling {
 public:
  static constexpr std::size_t fewest_bytes = 1024;

  // Neither image of any tile exceeds `bytes`, which is at least `fewest_bytes`.
  Tiling(const Job& job, std::size_t bytes);

  std::size_t count() const;
  Tile tile(std::size_t index) const;

 private:
  Job job_;
  std::size_t margin_;  // the neighbouring pixels that a tile needs on every side
  std::size_t width_;
  std::size_t height_;
};

}  // namespace clvet::color
