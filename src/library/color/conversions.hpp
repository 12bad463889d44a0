// The table of conversions: for each code, the kernel's formula, formats and options.
#pragma once

#include <initializer_list>

#include "clvet/color.hpp"

namespace clvet::color {

// prelude.cl has the same numbers.
enum class Layout {
  interleaved,
  pairs,        // 4:2:2: two pixels share their chroma
  semi_planar,  // 4:2:0: a plane of luma, then one of alternating chroma
  planar,       // 4:2:0: three planes
  mosaic,       // Bayer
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
  // The rows of an image that holds a picture of this height.
  std::size_t rows(std::size_t height) const { return is_420() ? height / 2 * 3 : height; }
};

struct Family {
  const char* formula;  // a function in the .cl files
  Format source;
  Format target;
  Set<Depth> depths;

  // Whether no pixel depends on another row, so that rows with no gap may be treated as one.
  bool ignores_rows() const {
    return source.layout != Layout::mosaic && !source.is_420() && !target.is_420();
  }
};

struct Conversion {
  Code code;
  const Family& family;
  cl_uint options = 0;
};

// Throws ArgumentError for a number that is no code.
const Conversion& find_conversion(Code code);

}  // namespace clvet::color
