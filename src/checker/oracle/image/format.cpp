#include "oracle/image/format.hpp"

#include <numeric>

namespace clvet::oracle {
namespace {

bool is_valid_format(const ChannelOrder& order, const ChannelType& type) {
  if (order.is_srgb) {
    return type.name == "unorm_int8";
  }
  if (order.has('d')) {
    return type.name == "unorm_int16" || type.name == "float";
  }
  if (order.name == "rgb" || order.name == "rgbx") {
    return type.widths.size() == 3;
  }
  if (type.widths.size() == 4) {
    return order.name == (type.widths.front() == 2 ? "abgr" : "rgba");
  }
  if (type.unused_low_bits > 0) {
    return order.name == "r" || order.name == "rg" || order.name == "rgba";
  }
  return type.fills_its_word() && !(type.is_integer() && (order.has('i') || order.has('l')));
}

}  // namespace

const std::vector<ChannelOrder>& channel_orders() {
  static const std::vector<ChannelOrder> orders = {
      {"CL_RGBA", 0x10B5, "rgba"},
      {"CL_BGRA", 0x10B6, "bgra"},
      {"CL_ARGB", 0x10B7, "argb"},
      {"CL_ABGR", 0x10C3, "abgr"},
      {"CL_R", 0x10B0, "r"},
      {"CL_A", 0x10B1, "a"},
      {"CL_RG", 0x10B2, "rg"},
      {"CL_RA", 0x10B3, "ra"},
      {"CL_RGB", 0x10B4, "rgb"},
      {"CL_Rx", 0x10BA, "rx"},
      {"CL_RGx", 0x10BB, "rgx"},
      {"CL_RGBx", 0x10BC, "rgbx"},
      {"CL_INTENSITY", 0x10B8, "i"},
      {"CL_LUMINANCE", 0x10B9, "l"},
      {"CL_DEPTH", 0x10BD, "d"},
      {"CL_sRGB", 0x10BF, "rgb", true},
      {"CL_sRGBx", 0x10C0, "rgbx", true},
      {"CL_sRGBA", 0x10C1, "rgba", true},
      {"CL_sBGRA", 0x10C2, "bgra", true},
  };
  return orders;
}

const std::vector<ChannelType>& channel_types() {
  using enum Encoding;
  using namespace scalar;
  static const std::vector<ChannelType> types = {
      {"CL_UNORM_INT8", 0x10D2, unorm, u8, {8}},
      {"CL_UNORM_INT16", 0x10D3, unorm, u16, {16}},
      {"CL_SNORM_INT8", 0x10D0, snorm, u8, {8}},
      {"CL_SNORM_INT16", 0x10D1, snorm, u16, {16}},
      {"CL_HALF_FLOAT", 0x10DD, half, u16, {16}},
      {"CL_FLOAT", 0x10DE, single, u32, {32}},
      {"CL_SIGNED_INT8", 0x10D7, sint, u8, {8}},
      {"CL_SIGNED_INT16", 0x10D8, sint, u16, {16}},
      {"CL_SIGNED_INT32", 0x10D9, sint, u32, {32}},
      {"CL_UNSIGNED_INT8", 0x10DA, uint, u8, {8}},
      {"CL_UNSIGNED_INT16", 0x10DB, uint, u16, {16}},
      {"CL_UNSIGNED_INT32", 0x10DC, uint, u32, {32}},
      {"CL_UNORM_SHORT_565", 0x10D4, unorm, u16, {5, 6, 5}, 0, false},
      {"CL_UNORM_SHORT_555", 0x10D5, unorm, u16, {5, 5, 5}, 0, false},
      {"CL_UNORM_INT_101010", 0x10D6, unorm, u32, {10, 10, 10}},
      {"CL_UNORM_INT_101010_2", 0x10E0, unorm, u32, {10, 10, 10, 2}, 0, false},
      {"CL_UNORM_INT_2_101010_EXT", 0x10E5, unorm, u32, {2, 10, 10, 10}, 0, false},
      {"CL_UNORM_INT10X6_EXT", 0x10E1, unorm, u16, {10}, 6},
      {"CL_UNORM_INT12X4_EXT", 0x10E9, unorm, u16, {12}, 4},
      {"CL_UNORM_INT14X2_EXT", 0x10EA, unorm, u16, {14}, 2},
      {"CL_UNSIGNED_INT10X6_EXT", 0x10E6, uint, u16, {10}, 6},
      {"CL_UNSIGNED_INT12X4_EXT", 0x10E7, uint, u16, {12}, 4},
      {"CL_UNSIGNED_INT14X2_EXT", 0x10E8, uint, u16, {14}, 2},
  };
  return types;
}

const std::vector<Format>& known_formats() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> all;
    for (const ChannelOrder& order : channel_orders()) {
      for (const ChannelType& type : channel_types()) {
        if (is_valid_format(order, type)) {
          all.emplace_back(order, type);
        }
      }
    }
    return all;
  }();
  return formats;
}

Format::Format(const ChannelOrder& channel_order, const ChannelType& channel_type)
    : order(&channel_order),
      type(&channel_type),
      pixel_size(type->word.size * (type->is_packed() ? 1 : order->layout.size())) {
  unsigned bits_below = std::accumulate(type->widths.begin(), type->widths.end(), 0U);
  for (std::size_t i = 0; i < order->layout.size() && order->layout[i] != 'x'; ++i) {
    const std::size_t found = std::string_view("rgba").find(order->layout[i]);
    const std::size_t channel = found == std::string_view::npos ? 0 : found;
    Field field = {i * type->word.size, type->unused_low_bits, type->widths.front(), channel,
                   order->is_srgb && channel < 3};
    if (type->is_packed()) {
      field.offset = 0;
      field.width = type->widths.at(i);
      field.shift = bits_below -= field.width;
    }
    fields.push_back(field);
  }
}

std::uint32_t Format::get(const std::byte* pixel, const Field& field) const {
  return static_cast<std::uint32_t>(type->word.load_bits(pixel + field.offset)) >> field.shift &
         field.mask();
}

void Format::set(std::byte* pixel, const Field& field, std::uint32_t bits) const {
  std::byte* address = pixel + field.offset;
  const std::uint64_t others = type->word.load_bits(address) & ~(field.mask() << field.shift);
  type->word.store_bits(address, others | (bits & field.mask()) << field.shift);
}

Bytes Format::used_bits() const {
  Bytes bits(pixel_size);
  for (const Field& field : fields) {
    set(bits.data(), field, field.mask());
  }
  return bits;
}

}  // namespace clvet::oracle
