// What a wrong result looks like: the patterns that would explain it, and a small picture of it.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "numeric/allowed.hpp"
#include "record/record.hpp"

namespace clvet {

// Choices that each say what every component of a value may be.
using Alternatives = std::vector<std::vector<Allowed>>;

bool is_among(std::span<const double> got, const Alternatives& alternatives);

// These add the patterns that fit one wrong value, the most telling first.
void explain_number(Strings& found, std::span<const double> got, const Alternatives& alternatives);
void explain_pixel(Strings& found, std::span<const double> got, const Alternatives& alternatives);
// `fits` says whether what came back is right for the place one step (-1 or 1) along an axis. The
// first `axes` are x, y and z; one beyond them, up to `rank`, counts layers.
void explain_offset(Strings& found, std::size_t axes, std::size_t rank,
                    const std::function<bool(std::size_t axis, int step)>& fits);

// One pixel of a picture, in any units.
struct MapPixel {
  bool right;
  std::vector<double> got;
  std::vector<Allowed> allowed;
};

// A picture of the part of a grid that lies around cell `focus`. Cells are numbered by rows, and
// the last row may be short. `noun` says what they are.
ErrorMap map_pixels(std::string_view noun, std::size_t width, std::size_t count, std::size_t focus,
                    const std::function<MapPixel(std::size_t)>& map_pixel);

// Where a matrix is wrong. In a large one, a cell stands for a square block of elements.
class WrongMap {
 public:
  WrongMap() = default;
  WrongMap(const std::string& name, std::size_t rows, std::size_t columns);

  void mark(std::size_t i, std::size_t j, bool right) {
    char& cell = error_map_.cells[(i >> shift_) * error_map_.width + (j >> shift_)];
    cell = right && cell != ErrorMap::wrong ? ErrorMap::right : ErrorMap::wrong;
  }

  const ErrorMap& error_map() const { return error_map_; }

 private:
  unsigned shift_ = 0;
  ErrorMap error_map_;
};

}  // namespace clvet
