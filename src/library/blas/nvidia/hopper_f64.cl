// Multiplies doubles with mma.sync, for gemm_hopper.cl. The instruction computes the transpose of a
// block of 8 rows by 16 columns of c, so its first operand is b.

#define BLOCKS_M (WARP_M / 8)
#define BLOCKS_N (WARP_N / 16)
#define SUMS (BLOCKS_M * BLOCKS_N * 4)
#define SUMS_IN_BOX (2 * BLOCKS_N * 4)
#define STAGES_IN_FLIGHT 0
#define finish_multiplying(sums)

INLINE uint row_of(int e) {
  return WARP_TOP + e / (4 * BLOCKS_N) * 8 + LANE_M * 2 + e % 2;
}

INLINE uint column_of(int e) {
  return WARP_LEFT + e / 2 % (2 * BLOCKS_N) * 8 + LANE_N;
}

// Two steps of K of one row. Any k will do that is the same for both factors, and these have no
// bank conflicts in either layout.
INLINE double2 load_fragment(local const uchar* factor, bool along_k, uint first_row, int block,
                             int pass) {
  const uint k = (LANE_M % 2 * 3 + LANE_M / 2 * 12) ^ pass * 4;
  // Rows that are 16 apart have the same swizzle, so their distance is a constant.
  const uint row = first_row + block % 2 * 8 + LANE_N;
  factor += block / 2 * 16 * LINE_BYTES;
  return (double2)(*(local const double*)(factor + factor_offset(along_k, row, k)),
                   *(local const double*)(factor + factor_offset(along_k, row, k ^ 1)));
}

// The instruction's larger operand, from b, stays the same for as long as it can. That takes less
// power, which is what limits a large product.
INLINE void multiply(double* sums, local const uchar* stage, uint warp) {
  UNROLL for (int pass = 0; pass < 2 * SLABS; ++pass) {
    local const uchar* slab = stage + pass / 2 * SLAB_BYTES;
    double2 from_a[BLOCKS_M];
    UNROLL for (int r = 0; r < BLOCKS_M; ++r) {
      from_a[r] = load_fragment(slab, A_ALONG_K, WARP_TOP, r, pass % 2);
    }
    UNROLL for (int s = 0; s < BLOCKS_N; ++s) {
      const double2 left = load_fragment(slab + B_START, B_ALONG_K, WARP_LEFT, 2 * s, pass % 2);
      const double2 right =
          load_fragment(slab + B_START, B_ALONG_K, WARP_LEFT, 2 * s + 1, pass % 2);
      UNROLL for (int r = 0; r < BLOCKS_M; ++r) {
        double* d = sums + (r * BLOCKS_N + s) * 4;
        __asm__ volatile(
            "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(left.x), "d"(right.x), "d"(left.y), "d"(right.y), "d"(from_a[r].x),
              "d"(from_a[r].y));
      }
    }
  }
}
