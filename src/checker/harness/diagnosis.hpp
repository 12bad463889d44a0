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
void explain_number(Words& found, std::span<const double> got, const Alternatives& alternatives);
void explain_pixel(Words& found, std::span<const double> got, const Alternatives& alternatives);
// `fits` says whether what came back is right for the place one step (-1 or 1) along an axis. The
// first `axes` are x, y and z; one beyond them, up to `rank`, counts layers.
void explain_offset(Words& found, std::size_t axes, std::size_t rank,
                    const std::function<bool(std::size_t axis, int step)>& fits);

// One pixel of a picture, in any units.
struct Swatch {
  bool right;
  std::vector<double> got;
  std::vector<Allowed> allowed;
};

// A picture of the part of a grid that lies around cell `focus`. Cells are numbered by rows, and
// the last row may be short. `noun` says what they are.
Sketch sketch_pixels(std::string_view noun, std::size_t width, std::size_t count, std::size_t focus,
                     const std::function<Swatch(std::size_t)>& swatch);

// Where a matrix is wrong. In a large one, a cell stands for a square block of elements.
class WrongMap {
 public:
  WrongMap() = default;
  WrongMap(const std::string& name, std::size_t rows, std::size_t columns);

  void mark(std::size_t i, std::size_t j, bool right) {
    char& cell = sketch_.cells[(i >> shift_) * sketch_.width + (j >> shift_)];
    cell = right && cell != Sketch::wrong ? Sketch::right : Sketch::wrong;
  }

  const Sketch& sketch() const { return sketch_; }

 private:
  unsigned shift_ = 0;
  Sketch sketch_;
};

}  // namespace clvet
