// Multiplies a stage of doubles for gemm_gpu.cl with mma.sync: m8n8k4 if MMA is 1, m16n8k8 if it
// is 2.

// A work-item's vectors start at its thread_origin(), and lie STEP_M and STEP_N reals apart.
#define STEP_M 16
#define STEP_N 8

// The work-items of a warp form a grid of 8 by 4, as mma.sync requires.
INLINE int2 thread_origin(void) {
  const int warp = LOCAL_ID / 32;
  const int warps_down = TILE_M / (8 * ITEM_M);
  return (int2)(warp % warps_down * 8 * ITEM_M + LOCAL_ID % 32 / 4 * 2,
                warp / warps_down * 4 * ITEM_N + LOCAL_ID % 4 * 2);
}

// Rows g and g + 8 of the instruction's fragment are mapped to two consecutive rows of the tile.
INLINE void multiply(Vec sums[ITEM_N][VECS_M], local const Real* a, NextStage* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x + LOCAL_ID % 4 * A_PITCH;
  b += thread_origin().y - LOCAL_ID % 4 * 2 + LOCAL_ID % 32 / 4 + LOCAL_ID % 4 * B_PITCH;
  UNROLL for (int l = 0; l < TILE_K; l += 8) {
    Vec from_a[VECS_M][2];
    UNROLL for (int e = 0; e < 2 * VECS_M; ++e) {
      from_a[e / 2][e % 2] = *(local const Vec*)(a + (l + e % 2 * 4) * A_PITCH + e / 2 * STEP_M);
    }
    UNROLL for (int j = 0; j < VECS_N; ++j) {
      const Real from_b[2] = {b[l * B_PITCH + j * STEP_N], b[(l + 4) * B_PITCH + j * STEP_N]};
      UNROLL for (int r = 0; r < VECS_M; ++r) {
        const Vec left = sums[2 * j][r];
        const Vec right = sums[2 * j + 1][r];
        Real d[4] = {left.x, right.x, left.y, right.y};
#if MMA == 2
        __asm__(
            "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(from_a[r][0].x), "d"(from_a[r][0].y), "d"(from_a[r][1].x), "d"(from_a[r][1].y),
              "d"(from_b[0]), "d"(from_b[1]));
#else
        UNROLL for (int e = 0; e < 4; ++e) {
          __asm__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                  : "+d"(d[e % 2 * 2]), "+d"(d[e % 2 * 2 + 1])
                  : "d"(e % 2 ? from_a[r][e / 2].y : from_a[r][e / 2].x), "d"(from_b[e / 2]));
        }
#endif
        sums[2 * j][r] = (Vec)(d[0], d[2]);
        sums[2 * j + 1][r] = (Vec)(d[1], d[3]);
      }
      fetch_interleaved(next, l / 8 * VECS_N + j, TILE_K / 8 * VECS_N);
    }
  }
}
