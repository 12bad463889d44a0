// The tiles that gemm_hopper.cl is built with.
#pragma once

#include <array>
#include <cstddef>

namespace clvet::blas {

// These mirror tensor_map.cl.
constexpr std::size_t line_bytes = 128;
constexpr std::size_t map_bytes = 128;
constexpr std::size_t offset_unit = 16;

// hopper_tile.cl explains the sizes.
struct HopperTile {
  std::size_t bytes;  // of a factor's element
  std::size_t m;
  std::size_t n;
  std::size_t warps_m;
  std::size_t warps_n;
  std::size_t slabs;
  double speed;  // multiply-adds in a nanosecond on one multiprocessor, as measured on an H100

  // The stages of the ring that fit local memory.
  std::size_t stages() const { return 224 * 1024 / (slabs * (m + n) * line_bytes); }
  // Whether c may pass through the ring, and whether the consumers may write it themselves.
  bool may_copy_c() const { return m > 32; }
  bool may_write_c() const { return m <= (bytes == 2 ? 128 : 32); }
};

// clang-format off
inline constexpr auto hopper_tiles = std::to_array<HopperTile>({
    {.bytes = 2, .m = 256, .n = 128, .warps_m = 1, .warps_n = 8, .slabs = 1, .speed = 3200},
    {.bytes = 2, .m = 192, .n = 128, .warps_m = 1, .warps_n = 8, .slabs = 1, .speed = 3100},
    {.bytes = 2, .m = 128, .n = 128, .warps_m = 1, .warps_n = 8, .slabs = 1, .speed = 2850},
    {.bytes = 2, .m =  64, .n = 128, .warps_m = 1, .warps_n = 8, .slabs = 2, .speed = 2400},
    {.bytes = 2, .m =  64, .n =  64, .warps_m = 1, .warps_n = 4, .slabs = 2, .speed = 1900},
    {.bytes = 2, .m =  32, .n =  64, .warps_m = 1, .warps_n = 4, .slabs = 4, .speed = 1400},
    {.bytes = 4, .m = 256, .n = 128, .warps_m = 4, .warps_n = 2, .slabs = 1, .speed =  200},
    {.bytes = 4, .m = 128, .n =  32, .warps_m = 4, .warps_n = 1, .slabs = 1, .speed =  130},
    {.bytes = 4, .m =  32, .n = 128, .warps_m = 1, .warps_n = 4, .slabs = 1, .speed =  130},
    {.bytes = 8, .m = 128, .n = 128, .warps_m = 2, .warps_n = 4, .slabs = 1, .speed =  230},
    {.bytes = 8, .m = 128, .n =  64, .warps_m = 2, .warps_n = 4, .slabs = 1, .speed =  210},
    {.bytes = 8, .m =  64, .n =  64, .warps_m = 2, .warps_n = 4, .slabs = 2, .speed =  190},
    {.bytes = 8, .m =  32, .n =  64, .warps_m = 2, .warps_n = 4, .slabs = 2, .speed =  140},
});
// clang-format on

}  // namespace clvet::blas
