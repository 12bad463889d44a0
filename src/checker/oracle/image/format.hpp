// Image formats as tables (OpenCL API, "Image Format Descriptor").
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "numeric/scalar.hpp"
#include "text/strings.hpp"

namespace clvet::oracle {

enum class Encoding { unorm, snorm, sint, uint, half, single };

struct ChannelType {
  std::string symbol;  // "CL_UNORM_INT8"
  std::uint32_t code;
  Encoding encoding;
  ScalarType word;  // the unsigned integer that holds one channel, or a whole packed pixel
  // The width of a channel in bits. A packed type has one for each channel, starting with the most
  // significant.
  std::vector<unsigned> widths;
  unsigned unused_low_bits = 0;
  // Whether OpenCL C gives a formula and a bound for its conversions.
  bool is_specified = true;
  std::string name = lowercase(symbol.substr(3));  // without "CL_": "unorm_int8"

  bool is_packed() const { return widths.size() > 1; }
  bool fills_its_word() const { return !is_packed() && unused_low_bits == 0; }
  bool is_signed() const { return encoding == Encoding::snorm || encoding == Encoding::sint; }
  bool is_integer() const { return encoding == Encoding::sint || encoding == Encoding::uint; }
  bool is_normalized() const { return encoding == Encoding::unorm || encoding == Encoding::snorm; }
};

struct ChannelOrder {
  std::string symbol;
  std::uint32_t code;
  // In memory order: r, g, b, a; i(ntensity), l(uminance), d(epth); x for padding.
  std::string layout;
  bool is_srgb = false;
  std::string name = lowercase(symbol.substr(3));

  bool has(char letter) const { return layout.find(letter) != std::string::npos; }
};

// Where one channel lies within a pixel.
struct Field {
  std::size_t offset;  // of its word, in bytes
  unsigned shift;
  unsigned width;
  std::size_t channel;  // the component of a colour that is written to it
  bool is_srgb;

  std::uint32_t mask() const { return ~std::uint32_t{0} >> (32 - width); }
};

struct Format {
  const ChannelOrder* order;
  const ChannelType* type;
  // In bytes. The specification and the Khronos tests disagree on it for the padded orders, so the
  // size that a device reports may replace it.
  std::size_t pixel_size;
  std::vector<Field> fields;

  Format(const ChannelOrder& channel_order, const ChannelType& channel_type);

  // A field's bits, shifted down to bit 0, without sign extension.
  std::uint32_t get(const std::byte* pixel, const Field& field) const;
  void set(std::byte* pixel, const Field& field, std::uint32_t bits) const;
  // For each byte of a pixel, the bits that belong to a channel.
  Bytes used_bits() const;
};

const std::vector<ChannelOrder>& channel_orders();
const std::vector<ChannelType>& channel_types();

// Every pair of order and type that we can judge.
const std::vector<Format>& known_formats();

}  // namespace clvet::oracle
