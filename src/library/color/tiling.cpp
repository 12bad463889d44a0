#include "color/tiling.hpp"

#include <algorithm>

#include "cl/program.hpp"

namespace clvet::color {
namespace {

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

// The blocks that hold `area`, within a tile that covers `covered`. Their offsets in the whole
// image count from its first pixel.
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

// The blocks' offsets then count from address 0, and not from the image's first pixel.
std::vector<Block> at_address(std::vector<Block> blocks, const Image& whole) {
  for (Block& block : blocks) {
    block.whole_offset += whole.offset;
  }
  return blocks;
}

// The samples of a plane that belong to these pixels.
Area in_plane(const Area& area, const PlaneFormat& plane) {
  return {{area.x.first / plane.columns, cl::divide_up(area.x.size, plane.columns)},
          {area.y.first / plane.rows, cl::divide_up(area.y.size, plane.rows)}};
}

// Moves one side's planes into a tile that covers `covered`, and lists the blocks that hold `area`.
// Each plane begins at a multiple of its step, so that a rectangular transfer can address it.
Transfer place_planes(FrameSide& side, const Area& area, const Area& covered) {
  Transfer transfer;
  for (std::size_t i = 0; i < side.planes.size(); ++i) {
    const Image whole = side.planes[i];
    const PlaneFormat plane = side.format->plane(i);
    const Format rows = {{plane.channels}};
    Image& placed = side.planes[i] = image_for(in_plane(covered, plane), whole, rows);
    placed.offset = cl::divide_up(transfer.bytes, placed.step) * placed.step;
    Block block =
        at_address(blocks_of(whole, rows, in_plane(area, plane), in_plane(covered, plane)), whole)
            .front();
    block.tile_offset += placed.offset;
    transfer.blocks.push_back(block);
    transfer.bytes = placed.offset + span_bytes(placed);
  }
  return transfer;
}

// The bytes of 2x2 pixels, over all planes.
std::size_t block_bytes(const FrameSide& side) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < side.planes.size(); ++i) {
    const PlaneFormat plane = side.format->plane(i);
    bytes += 4 / (plane.columns * plane.rows) * pixel_bytes(side.planes[i]);
  }
  return bytes;
}

}  // namespace

Span Span::widened(std::size_t margin, std::size_t limit) const {
  const std::size_t begin = first - std::min(first, margin);
  return {begin, std::min(first + size + margin, limit) - begin};
}

Tiling::Tiling(const Job& job, std::size_t bytes)
    : picture_{job.width, job.height}, margin_(job.conversion.family.source.is_mosaic() ? 2 : 0) {
  const Family& family = job.conversion.family;
  const std::size_t column_of_two = std::max(family.source.rows(2) * pixel_bytes(job.source),
                                             family.target.rows(2) * pixel_bytes(job.target));
  fit(2 * (bytes / column_of_two), 0);
}

Tiling::Tiling(const FrameJob& job, std::size_t bytes)
    : picture_{job.width, job.height}, margin_(job.reads_neighbours() ? 2 : 0) {
  // Two spare rows pay for the gaps before the planes.
  fit(4 * (bytes / std::max(block_bytes(job.source), block_bytes(job.target))), 2);
}

void Tiling::fit(std::size_t pixels, std::size_t spare_rows) {
  // A tile has whole rows if enough of them fit that the margins are at most half of it.
  const std::size_t fewest_rows = 2 + 4 * margin_ + spare_rows;
  const std::size_t columns = std::max(even_floor(pixels / fewest_rows), 2 + 2 * margin_);
  tile_.width = std::min(even_floor(picture_.width + 1), columns - 2 * margin_);
  tile_.height = even_floor(pixels / (tile_.width + 2 * margin_)) - 2 * margin_ - spare_rows;
}

void Tiling::divide_among(std::size_t count) {
  tile_.height = std::min(tile_.height, 2 * cl::divide_up(picture_.height, 2 * count));
}

std::size_t Tiling::count() const {
  return cl::divide_up(picture_.width, tile_.width) * cl::divide_up(picture_.height, tile_.height);
}

Region Tiling::region(std::size_t index) const {
  const std::size_t across = cl::divide_up(picture_.width, tile_.width);
  const Area area = {Span{index % across * tile_.width, tile_.width}.widened(0, picture_.width),
                     Span{index / across * tile_.height, tile_.height}.widened(0, picture_.height)};
  return {area,
          {area.x.widened(margin_, picture_.width), area.y.widened(margin_, picture_.height)}};
}

Tile<Job> tile_of(const Job& job, const Region& region) {
  const Family& family = job.conversion.family;
  const auto& [area, covered] = region;
  const Image source = image_for(covered, job.source, family.source);
  const Image target = image_for(covered, job.target, family.target);
  return {{job.conversion, source, target, covered.x.size, covered.y.size},
          {at_address(blocks_of(job.source, family.source, covered, covered), job.source),
           span_bytes(source)},
          {at_address(blocks_of(job.target, family.target, area, covered), job.target),
           span_bytes(target)}};
}

Tile<FrameJob> tile_of(const FrameJob& job, const Region& region) {
  Tile<FrameJob> tile = {job};
  tile.job.width = region.covered.x.size;
  tile.job.height = region.covered.y.size;
  tile.upload = place_planes(tile.job.source, region.covered, region.covered);
  tile.download = place_planes(tile.job.target, region.area, region.covered);
  return tile;
}

}  // namespace clvet::color
