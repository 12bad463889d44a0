// Converts between stored bits and a kernel's colours (OpenCL C, "Conversion Rules").
#pragma once

#include <algorithm>
#include <array>

#include "numeric/allowed.hpp"
#include "numeric/bound.hpp"
#include "oracle/image/format.hpp"

namespace clvet::oracle {

// The conditions under which the specification permits a larger error.
struct Precision {
  bool half_builtin = false;
  bool embedded = false;
};

using Color = std::array<double, 4>;
using AllowedColor = std::array<Allowed, 4>;

// The largest code: the one that stands for 1 in a normalized type.
double largest_code(const Format& format, const Field& field);

// A field's bits as a number: the code of an integer or normalized type, or the float.
double stored_number(const Format& format, const Field& field, std::uint32_t bits);

// The colour that a stored number stands for. `number` may lie between two codes.
double color_of(const Format& format, const Field& field, double number);

// An intensity format's one channel stands for all four components, and a luminance's for three.
template <class Component>
void replicate_red(const Format& format, std::array<Component, 4>& color) {
  if (format.order->has('i') || format.order->has('l')) {
    std::fill(color.begin() + 1, color.end() - (format.order->has('l') ? 1 : 0), color[0]);
  }
}

// What a read may return for a field's bits, and for a whole pixel.
Allowed read_channel(const Format& format, const Field& field, std::uint32_t bits,
                     const Precision& precision);
AllowedColor read_pixel(const Format& format, const std::byte* pixel, const Precision& precision);
AllowedColor border_color(const Format& format);

// The stored numbers that a write of `value` may leave.
Allowed write_channel(const Format& format, const Field& field, double value);

Bound conversion_bound(const Format& format);

}  // namespace clvet::oracle
