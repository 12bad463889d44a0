// The table of conversions: for each code, the kernel's formula, formats and options.
#pragma once

#include <initializer_list>

#include "clvet/color.hpp"

namespace clvet::color {

// layouts.cl has the same numbers.
enum class Layout {
  interleaved,
  pairs,        // 4:2:2: two pixels share their chroma
  semi_planar,  // 4:2:0: a plane of luma, then one of alternating chroma
  planar,       // 4:2:0: three planes
  mosaic,       // Bayer, with the 3x3 samples around each pixel
  wide_mosaic,  // Bayer, with the 5x5
};

// What a formula can look up. layouts.cl has the same numbers.
enum class Table {
  none,
  light,       // the linear light of each 8-bit code; only a GPU gains by it
  opencv_lab,  // see lab_table.hpp
};

// Variations of a formula, which on a CPU share one program. prelude.cl has the same numbers.
enum Option : cl_uint {
  blue_first = 1,
  v_first = 2,
  luma_second = 4,
  five_green_bits = 8,
  analog_yuv = 16,
  full_hue = 32,
  linear_light = 64,
  red_in_odd_columns = 128,
  red_in_odd_rows = 256,
  edge_aware = 512,
};

// A set of numbers or enumerators below 32.
template <class Member>
class Set {
 public:
  constexpr Set(std::initializer_list<Member> members) {
    for (const Member member : members) {
      bits_ |= 1U << static_cast<unsigned>(member);
    }
  }

  constexpr bool contains(Member member) const {
    const auto bit = static_cast<std::size_t>(member);
    return bit < 32 && (bits_ >> bit & 1U) != 0;
  }

 private:
  unsigned bits_ = 0;
};

struct Format {
  Set<std::size_t> channels;
  Layout layout = Layout::interleaved;

  bool is_420() const { return layout == Layout::semi_planar || layout == Layout::planar; }
  bool is_mosaic() const { return layout == Layout::mosaic || layout == Layout::wide_mosaic; }
  // The rows of an image that holds a picture of this height.
  std::size_t rows(std::size_t height) const { return is_420() ? height / 2 * 3 : height; }
};

struct Family {
  const char* formula;  // a function in the .cl files
  Format source;
  Format target;
  Set<Depth> depths;
  Table table = Table::none;

  // Whether no pixel depends on another row, so that rows with no gap may be treated as one.
  bool ignores_rows() const { return !source.is_mosaic() && !source.is_420() && !target.is_420(); }
};

struct Conversion {
  Code code;
  const Family& family;
  cl_uint options = 0;
};

// Throws ArgumentError for a number that is no code.
const Conversion& find_conversion(Code code);

// The conversion that stands in for one of VNG on a mosaic with a side of less than 8, as in
// OpenCV.
const Conversion& conversion_for_size(const Conversion& conversion, Size source);

}  // namespace clvet::color
