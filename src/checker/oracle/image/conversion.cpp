#include "oracle/image/conversion.hpp"

#include <algorithm>
#include <bit>

#include "numeric/floats.hpp"

namespace clvet::oracle {
namespace {

// How far a written code may lie from the unrounded product.
constexpr double write_tolerance = 0.6;

double decode_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double encode_srgb(double linear) {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Allowed or_flushed(Allowed allowed, double value, const FloatFormat& format) {
  return format.is_denormal(value) ? allowed.or_exactly(0) : allowed;
}

Allowed read_normalized(const Format& format, const Field& field, double code,
                        const Precision& precision) {
  const FloatFormat& result = precision.half_builtin ? binary16 : binary32;
  const double value = std::max(-1.0, color_of(format, field, code));
  // An sRGB result must encode to the same code again. We ask the same of the packed types for
  // which the specification gives no bound.
  if (field.is_srgb || (!format.type->is_specified && value != 0 && value != 1)) {
    const double slack = precision.half_builtin ? result.ulp(value) : 0;
    return Allowed::between(std::max(0.0, color_of(format, field, code - 0.5) - slack),
                            std::min(1.0, color_of(format, field, code + 0.5) + slack));
  }
  if (value == 0 || std::abs(value) == 1) {
    return Allowed::exactly(value);
  }
  return or_flushed(Allowed::near(value, (precision.embedded ? 2 : 1.5) * result.ulp(value)), value,
                    result);
}

Allowed write_normalized(const Format& format, const Field& field, double value) {
  if (std::isnan(value)) {
    return Allowed::exactly(0);
  }
  const double largest = largest_code(format, field);
  const double scaled =
      (field.is_srgb ? encode_srgb(std::clamp(value, 0.0, 1.0)) : value) * largest;
  // Below -1 the specification saturates at -largest - 1, and the Khronos tests at -largest. Both
  // codes read back as -1, so either is accepted.
  const double lowest = format.type->is_signed() ? -largest - 1 : 0;
  const double low = std::clamp(scaled, lowest, largest) - write_tolerance;
  const double high =
      std::clamp(scaled, format.type->is_signed() ? -largest : 0, largest) + write_tolerance;
  return Allowed::between(std::ceil(low) + 0.0, std::floor(high) + 0.0);
}

Allowed write_half(double value) {
  if (value == 0) {
    return Allowed::identically(value);
  }
  const double toward_zero = from_half(to_half(value, Rounding::toward_zero));
  return or_flushed(Allowed::exactly(from_half(to_half(value))).or_exactly(toward_zero),
                    toward_zero, binary16);
}

}  // namespace

double largest_code(const Format& format, const Field& field) {
  return format.type->is_signed() ? field.mask() >> 1 : field.mask();
}

double stored_number(const Format& format, const Field& field, std::uint32_t bits) {
  if (format.type->encoding == Encoding::single) {
    return std::bit_cast<float>(bits);
  }
  if (format.type->encoding == Encoding::half) {
    return from_half(static_cast<std::uint16_t>(bits));
  }
  return bits > largest_code(format, field) ? bits - (field.mask() + 1.0) : bits;
}

double color_of(const Format& format, const Field& field, double number) {
  if (!format.type->is_normalized()) {
    return number;
  }
  const double normalized = number / largest_code(format, field);
  return field.is_srgb ? decode_srgb(normalized) : normalized;
}

Allowed read_channel(const Format& format, const Field& field, std::uint32_t bits,
                     const Precision& precision) {
  const double number = stored_number(format, field, bits);
  if (format.type->is_normalized()) {
    return read_normalized(format, field, number, precision);
  }
  if (format.type->is_integer()) {
    return Allowed::exactly(number);
  }
  // A denormal half is a normal float, so read_imagef may not flush it to zero.
  return or_flushed(Allowed::identically(number), number,
                    precision.half_builtin ? binary16 : binary32);
}

AllowedColor read_pixel(const Format& format, const std::byte* pixel, const Precision& precision) {
  AllowedColor color = {Allowed::exactly(0), Allowed::exactly(0), Allowed::exactly(0),
                        Allowed::exactly(1)};
  for (const Field& field : format.fields) {
    color[field.channel] = read_channel(format, field, format.get(pixel, field), precision);
  }
  replicate_red(format, color);
  return color;
}

AllowedColor border_color(const Format& format) {
  const ChannelOrder& order = *format.order;
  Allowed alpha = Allowed::exactly(order.has('a') || order.has('i') ? 0 : 1);
  // The specification says 0 for the padded orders and nothing for sRGB; the Khronos tests want 1.
  if (order.has('x') || order.name == "srgb") {
    alpha.or_exactly(0);
  }
  return {Allowed::exactly(0), Allowed::exactly(0), Allowed::exactly(0), alpha};
}

Allowed write_channel(const Format& format, const Field& field, double value) {
  if (format.type->is_normalized()) {
    return write_normalized(format, field, value);
  }
  if (format.type->is_integer()) {
    const double largest = largest_code(format, field);
    return Allowed::exactly(
        std::clamp(value, format.type->is_signed() ? -largest - 1 : 0, largest));
  }
  return format.type->encoding == Encoding::half
             ? write_half(value)
             : or_flushed(Allowed::identically(value), value, binary32);
}

Bound conversion_bound(const Format& format) {
  if (!format.type->is_specified) {
    return {Basis::policy, "docs/image-bounds.md, \"Packed types\""};
  }
  return {Basis::spec, "OpenCL C, \"Conversion Rules\" and \"Mapping Image Channels\""};
}

}  // namespace clvet::oracle
