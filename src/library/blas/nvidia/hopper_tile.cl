// A tile of gemm_hopper.cl in local memory. The host defines:
//   TILE_M, TILE_N        the tile of c
//   WARPS_M, WARPS_N      the grid of consumer warps over it
//   A_ALONG_K, B_ALONG_K  1 if the factor is contiguous along K, 0 if along M or N
//   STAGES, SLABS         the buffers in the ring, and the slabs in each
//
// A slab holds LINE steps of K of a, and then of b. A factor that is contiguous along K is one
// box with a line for each row. Any other has a line for each k, and a box for every LINE rows.
//
// The file that follows this one multiplies. It defines SUMS, the number of a work-item's sums;
// `multiply`; and `row_of` and `column_of`, which place a sum in the tile. Sums 2i and 2i + 1 are
// neighbours in a column, and each SUMS_IN_BOX consecutive sums of a warp lie in one box of c.

#define LINE (LINE_BYTES / A_BYTES)
#define TILE_K (SLABS * LINE)
#define B_START (TILE_M * LINE_BYTES)
#define SLAB_BYTES ((TILE_M + TILE_N) * LINE_BYTES)
#define STAGE_BYTES (SLABS * SLAB_BYTES)

#define CONSUMER_WARPS (WARPS_M * WARPS_N)
#define WARP_M (TILE_M / WARPS_M)
#define WARP_N (TILE_N / WARPS_N)
#define WARP_TOP ((uint)LOCAL_ID / 32 % WARPS_M * WARP_M)
#define WARP_LEFT ((uint)LOCAL_ID / 32 / WARPS_M * WARP_N)
// A warp's work-items form a grid of 4 along M by 8 along N. The tensor cores fix its order. For
// floats it is a Z curve: neighbours that load the same 16 bytes share an access to local memory.
#if A_BYTES == 4
#define LANE_M ((uint)LOCAL_ID % 2 + (uint)LOCAL_ID / 4 % 2 * 2)
#define LANE_N ((uint)LOCAL_ID / 2 % 2 + (uint)LOCAL_ID % 32 / 8 * 2)
#else
#define LANE_M ((uint)LOCAL_ID % 4)
#define LANE_N ((uint)LOCAL_ID % 32 / 4)
#endif

// Where a factor's element lies, from the start of that factor in its slab.
INLINE uint factor_offset(bool along_k, uint row, uint k) {
  return along_k ? swizzled(row, k * A_BYTES)
                 : row / LINE * (LINE * LINE_BYTES) + swizzled(k, row % LINE * A_BYTES);
}
