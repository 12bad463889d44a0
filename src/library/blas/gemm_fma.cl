// Multiplies a stage for gemm_gpu.cl in plain OpenCL C.

// A work-item's vectors start at its thread_origin(), and lie STEP_M and STEP_N reals apart.
#define STEP_M (TILE_M / VECS_M)
#define STEP_N (TILE_N / VECS_N)

// Consecutive work-items form blocks 8 high, so that a warp reads few distinct local addresses.
// They follow a Z curve, since neighbours that load the same address can share an access.
INLINE int2 thread_origin(void) {
  const int high = min(8, TILE_M / ITEM_M);
  const int across = TILE_N / ITEM_N;
  const int id = high == 8 && across >= 4
 ? (LOCAL_ID & ~14) | (LOCAL_ID & 12) >> 1 | (LOCAL_ID & 2) << 2 : LOCAL_ID;
  return (int2)(id % high + id / (high * across) * high, id / high % across) * WIDTH;
}

INLINE void multiply(Vec sums[ITEM_N][VECS_M], local const Real* a, NextStage* next) {
  local const Real* b = a + TILE_K * A_PITCH;
  a += thread_origin().x;
  b += thread_origin().y;
  UNROLL for (int l = 0; l < TILE_K; ++l) {
    Vec from_a[VECS_M];
    Lanes from_b[VECS_N];
    UNROLL for (int r = 0; r < VECS_M; ++r) {
      from_a[r] = *(local const Vec*)(a + l * A_PITCH + r * STEP_M);
    }
    UNROLL for (int r = 0; r < VECS_N; ++r) {
      from_b[r].vec = *(local const Vec*)(b + l * B_PITCH + r * STEP_N);
    }
    UNROLL for (int j = 0; j < ITEM_N; ++j) {
      UNROLL for (int r = 0; r < VECS_M; ++r) {
        sums[j][r] = from_a[r] * from_b[j / WIDTH].reals[j % WIDTH] + sums[j][r];
      }
    }
    fetch_interleaved(next, l, TILE_K);
  }
}
