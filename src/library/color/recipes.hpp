// What each code asks of the kernel.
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

// Differences too small to deserve a program each. prelude.cl has the same numbers.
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

// Of small numbers or enumerators.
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

struct Side {
  Set<std::size_t> channels;
  Layout layout = Layout::interleaved;

  bool is_420() const { return layout == Layout::semi_planar || layout == Layout::planar; }
  // Of an image that holds a picture of this height.
  std::size_t rows(std::size_t height) const { return is_420() ? height / 2 * 3 : height; }
};

struct Family {
  const char* formula;  // a function in the .cl files
  Side source;
  Side target;
  Set<Depth> depths;

  // Whether it does not matter where one row ends and the next begins.
  bool ignores_rows() const {
    return source.layout != Layout::mosaic && !source.is_420() && !target.is_420();
  }
};

struct Recipe {
  Code code;
  const Family& family;
  cl_uint options = 0;
};

// Throws ArgumentError for a number that is no code.
const Recipe& recipe_for(Code code);

}  // namespace clvet::color
