#include "color/tiling.hpp"

#include <algorithm>

#include "cl/program.hpp"

namespace clvet::color {
namespace {

// Pixels along one axis. Every span begins at an even number, which keeps chroma and mosaics in
// phase.
struct Span {
  std::size_t first;
  std::size_t size;

  Span widened(std::size_t margin, std::size_t limit) const {
    const std::size_t begin = first - std::min(first, margin);
    return {begin, std::min(first + size + margin, limit) - begin};
  }
};

struct Area {
  Span x;
  Span y;
};

std::size_t even_floor(std::size_t value) {
  return value / 2 * 2;
}

Image image_for(const Area& area, Image image, const Format& format) {
  image.offset = 0;
  image.width = area.x.size;
  image.height = format.rows(area.y.size);
  image.step = row_bytes(image);
  return image;
}

// Two chroma rows share a row of the image, so every other one is a whole step further on.
void add_planar_blocks(std::vector<Block>& blocks, const Image& whole, const Area& area) {
  const std::size_t height = whole.height / 3 * 2;
  const std::size_t rows = area.y.size / 2;
  const std::size_t row_bytes = area.x.size / 2;
  // With no gaps, a plane's rows are evenly spaced after all.
  const std::size_t phases = whole.step == whole.width ? 1 : 2;
  for (std::size_t plane = 0; plane < 2; ++plane) {
    for (std::size_t phase = 0; phase < std::min(phases, rows); ++phase) {
      const std::size_t row = plane * (height / 2) + area.y.first / 2 + phase;
      blocks.push_back(
          {(height + row / 2) * whole.step + row % 2 * (whole.width / 2) + area.x.first / 2,
           phases * whole.step / 2, area.x.size * area.y.size + (plane * rows + phase) * row_bytes,
           phases * row_bytes, row_bytes, cl::divide_up(rows - phase, phases)});
    }
  }
}

// The blocks that hold `area`, within a tile that covers `covered`. The two areas differ only for a
// mosaic, whose tiles have margins.
std::vector<Block> blocks_of(const Image& whole, const Format& format, const Area& area,
                             const Area& covered) {
  const std::size_t pixel = pixel_bytes(whole);
  const std::size_t step = covered.x.size * pixel;
  std::vector<Block> blocks = {
      {area.y.first * whole.step + area.x.first * pixel, whole.step,
       (area.y.first - covered.y.first) * step + (area.x.first - covered.x.first) * pixel, step,
       area.x.size * pixel, area.y.size}};
  if (format.layout == Layout::semi_planar) {
    blocks.push_back({(whole.height / 3 * 2 + area.y.first / 2) * whole.step + area.x.first,
                      whole.step, area.y.size * step, step, step, area.y.size / 2});
  } else if (format.layout == Layout::planar) {
    add_planar_blocks(blocks, whole, area);
  }
  return blocks;
}

}  // namespace

Tiling::Tiling(const Job& job, std::size_t bytes)
    : job_(job), margin_(job.conversion.family.source.layout == Layout::mosaic ? 2 : 0) {
  const Family& family = job.conversion.family;
  const std::size_t column_of_two = std::max(family.source.rows(2) * pixel_bytes(job.source),
                                             family.target.rows(2) * pixel_bytes(job.target));
  const std::size_t pixels = 2 * (bytes / column_of_two);
  // A tile has whole rows if enough of them fit that the margins are at most half of it.
  const std::size_t fewest_rows = 2 + 4 * margin_;
  width_ = std::min(job.width, even_floor(pixels / fewest_rows) - 2 * margin_);
  height_ = even_floor(pixels / (width_ + 2 * margin_)) - 2 * margin_;
}

std::size_t Tiling::count() const {
  return cl::divide_up(job_.width, width_) * cl::divide_up(job_.height, height_);
}

Tile Tiling::tile(std::size_t index) const {
  const Family& family = job_.conversion.family;
  const std::size_t across = cl::divide_up(job_.width, width_);
  const Area area = {Span{index % across * width_, width_}.widened(0, job_.width),
                     Span{index / across * height_, height_}.widened(0, job_.height)};
  const Area covered = {area.x.widened(margin_, job_.width), area.y.widened(margin_, job_.height)};
  return {{job_.conversion, image_for(covered, job_.source, family.source),
           image_for(covered, job_.target, family.target), covered.x.size, covered.y.size},
          blocks_of(job_.source, family.source, covered, covered),
          blocks_of(job_.target, family.target, area, covered)};
}

}  // namespace clvet::color
