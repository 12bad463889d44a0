// The devices that the layer poses as. docs/small-devices.md gives their sources.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace posed {

// Where a field is empty, the driver's own value stands.
using Field = std::optional<std::uint64_t>;

struct Profile {
  std::string_view name;
  std::string_view device;
  std::string_view vendor;
  Field version;  // 120 for OpenCL 1.2
  Field units;
  Field group;         // the device's largest work-group
  Field item;          // and its largest extent in any one dimension
  Field kernel_group;  // what CL_KERNEL_WORK_GROUP_SIZE says of every kernel
  Field launch_group;  // a larger group is refused for its resources, and no query tells
  Field multiple;      // the preferred multiple of a group's size
  Field char_width;    // of a native vector
  Field float_width;
  // In bytes.
  Field local;
  Field buffer;
  Field global;
  Field cache;
  Field arguments;
  Field alignment;
  Field address_bits;
  // These are 0 or 1.
  Field embedded;
  Field int64;
  Field doubles;
  Field halves;
  Field denormals;
  Field rounded_division;
  Field unified;
  Field out_of_order;
};

constexpr std::uint64_t kib = 1 << 10;
constexpr std::uint64_t mib = 1 << 20;
constexpr std::uint64_t gib = 1 << 30;

// clang-format off
inline constexpr std::array<Profile, 8> profiles = {{
    {.name = "adreno", .device = "Adreno 650", .vendor = "QUALCOMM", .version = 200,
     .units = 3, .group = 1024, .item = 1024, .kernel_group = 128, .multiple = 128,
     .char_width = 1, .float_width = 1,
     .local = 32 * kib, .buffer = 998'073'344, .global = 3'992'293'376, .cache = 128 * kib,
     .arguments = 1024, .alignment = 128, .address_bits = 64,
     .embedded = 0, .int64 = 1, .doubles = 0, .halves = 1, .denormals = 0, .rounded_division = 0,
     .unified = 1, .out_of_order = 1},
    {.name = "mali", .device = "Mali-T628", .vendor = "ARM", .version = 120,
     .units = 2, .group = 256, .item = 256, .kernel_group = 64, .multiple = 4,
     .char_width = 16, .float_width = 4,
     .local = 32 * kib, .buffer = 512 * mib, .global = 2 * gib, .cache = 128 * kib,
     .arguments = 1024, .alignment = 128, .address_bits = 64,
     .embedded = 0, .int64 = 1, .doubles = 1, .halves = 1, .denormals = 1, .rounded_division = 0,
     .unified = 1, .out_of_order = 1},
    {.name = "intel", .device = "HD Graphics Haswell GT2", .vendor = "Intel", .version = 120,
     .units = 20, .group = 1024, .item = 1024, .kernel_group = 512, .multiple = 16,
     .char_width = 8, .float_width = 4,
     .local = 64 * kib, .buffer = 256 * mib, .global = 1 * gib, .cache = 8 * kib,
     .arguments = 1024, .alignment = 128, .address_bits = 32,
     .embedded = 0, .int64 = 1, .doubles = 0, .halves = 0, .denormals = 0, .rounded_division = 0,
     .unified = 0, .out_of_order = 0},
    {.name = "amd", .device = "Radeon RX 570", .vendor = "Advanced Micro Devices, Inc.",
     .version = 200,
     .units = 32, .group = 256, .item = 1024, .kernel_group = 256, .multiple = 64,
     .char_width = 4, .float_width = 1,
     .local = 64 * kib, .buffer = 7'301'444'403, .global = 8 * gib, .cache = 16 * kib,
     .arguments = 1024, .alignment = 256, .address_bits = 64,
     .embedded = 0, .int64 = 1, .doubles = 1, .halves = 1, .denormals = 0, .rounded_division = 1,
     .unified = 0, .out_of_order = 0},
    {.name = "apple", .device = "Apple M1", .vendor = "Apple", .version = 120,
     .units = 8, .group = 256, .item = 256, .kernel_group = 256, .multiple = 32,
     .char_width = 1, .float_width = 1,
     .local = 32 * kib, .buffer = 1 * gib, .global = 4 * gib, .cache = 0,
     .arguments = 1024, .alignment = 128, .address_bits = 64,
     .embedded = 0, .int64 = 1, .doubles = 0, .halves = 0, .denormals = 0, .rounded_division = 1,
     .unified = 1, .out_of_order = 0},
    {.name = "raspberry-pi", .device = "V3D 4.2 through clvk", .vendor = "Broadcom", .version = 300,
     .units = 1, .group = 256, .item = 256, .kernel_group = 256, .multiple = 16,
     .char_width = 1, .float_width = 1,
     .local = 16 * kib, .buffer = 128 * mib, .global = 512 * mib, .cache = 0,
     .arguments = 1024, .alignment = 128, .address_bits = 32,
     .embedded = 1, .int64 = 0, .doubles = 0, .halves = 0, .denormals = 0, .rounded_division = 0,
     .unified = 1, .out_of_order = 0},
    {.name = "minimum", .device = "Least full profile", .vendor = "clvet", .version = 120,
     .units = 1, .group = 1, .item = 1, .kernel_group = 1, .multiple = 1,
     .char_width = 1, .float_width = 1,
     .local = 32 * kib, .buffer = 32 * mib, .global = 128 * mib, .cache = 0,
     .arguments = 1024, .alignment = 128, .address_bits = 32,
     .embedded = 0, .int64 = 1, .doubles = 0, .halves = 0, .denormals = 0, .rounded_division = 0,
     .unified = 0, .out_of_order = 0},
    {.name = "embedded-minimum", .device = "Least embedded profile", .vendor = "clvet",
     .version = 120,
     .units = 1, .group = 1, .item = 1, .kernel_group = 1, .multiple = 1,
     .char_width = 1, .float_width = 1,
     .local = 1 * kib, .buffer = 1 * mib, .global = 4 * mib, .cache = 0,
     .arguments = 256, .alignment = 64, .address_bits = 32,
     .embedded = 1, .int64 = 0, .doubles = 0, .halves = 0, .denormals = 0, .rounded_division = 0,
     .unified = 0, .out_of_order = 0},
}};
// clang-format on

// The profile of this name, or an empty one for an empty name, with the fields that `limits` sets:
// "local=16K kernel_group=32". Throws std::invalid_argument.
Profile read_profile(std::string_view name, const std::string& limits);

}  // namespace posed
