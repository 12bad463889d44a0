// Cuts a job on host memory into tiles of bounded size, each of which is a small image of the same
// format. Arithmetic alone: no OpenCL call is made.
#pragma once

#include <vector>

#include "color/arguments.hpp"
#include "color/frame_arguments.hpp"

namespace clvet::color {

// A rectangle of bytes, with its position both in the whole image and in a tile's own image.
struct Block {
  std::size_t whole_offset;  // the address in host memory
  std::size_t whole_step;
  std::size_t tile_offset;
  std::size_t tile_step;
  std::size_t row_bytes;
  std::size_t rows;

  bool is_contiguous() const {
    return rows == 1 || (whole_step == row_bytes && tile_step == row_bytes);
  }
};

// What moves in one direction for a tile.
struct Transfer {
  std::vector<Block> blocks;
  std::size_t bytes = 0;  // of that side of the tile, margins included
};

template <class AnyJob>
struct Tile {
  AnyJob job;  // its rows have no gaps, and their buffers are not set yet
  Transfer upload = {};
  Transfer download = {};
};

// Pixels along one axis. Every span begins at an even number, which keeps chroma and mosaics in
// phase.
struct Span {
  std::size_t first;
  std::size_t size;

  Span widened(std::size_t margin, std::size_t limit) const;
};

struct Area {
  Span x;
  Span y;
};

// A tile converts all of `covered`, and only `area` is kept. They differ where a pixel depends on
// its neighbours.
struct Region {
  Area area;
  Area covered;
};

class Tiling {
 public:
  static constexpr std::size_t fewest_bytes = 1024;

  // Neither side of any tile exceeds `bytes`, which is at least `fewest_bytes`.
  Tiling(const Job& job, std::size_t bytes);
  Tiling(const FrameJob& job, std::size_t bytes);

  // Makes the tiles lower, if that is needed for about `count` rows of them.
  void divide_among(std::size_t count);

  std::size_t count() const;
  Region region(std::size_t index) const;

 private:
  void fit(std::size_t pixels, std::size_t spare_rows);

  Size picture_;
  std::size_t margin_;  // the neighbouring pixels that a tile needs on every side
  Size tile_;
};

Tile<Job> tile_of(const Job& job, const Region& region);
Tile<FrameJob> tile_of(const FrameJob& job, const Region& region);

}  // namespace clvet::color
