// Converts between stored bits and a kernel's colours (OpenCL C, "Conversion Rules").
#pragma once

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

// What a read may return for a field's bits, and for a whole pixel.
Allowed read_channel(const Format& format, const Field& field, std::uint32_t bits,
                     const Precision& precision);
AllowedColor read_pixel(const Format& format, const std::byte* pixel, const Precision& precision);
AllowedColor border_color(const Format& format);

// The stored numbers that a write of `value` may leave.
Allowed write_channel(const Format& format, const Field& field, double value);

Bound conversion_bound(const Format& format);

}  // namespace clvet::oracle
