// Multiplies floats with plain fused multiply-adds, for gemm_hopper.cl.

#define ITEM_M (WARP_M / 4)
#define ITEM_N (WARP_N / 8)
#define SUMS (ITEM_M * ITEM_N)
#define SUMS_IN_BOX (4 * ITEM_N)
#define UNROLLED_K 8  // more would not fit the instruction cache
#define STAGES_IN_FLIGHT 0
#define finish_multiplying(sums)

// A work-item loads four floats at a time. Where those are of one k, it has four neighbouring rows.
// Where they are of one row, its neighbours have the next rows, which lie in other banks.
INLINE uint item_row(int r) {
  return WARP_TOP + (A_ALONG_K ? r / 2 * 8 + LANE_M * 2 + r % 2 : r / 4 * 16 + LANE_M * 4 + r % 4);
}

INLINE uint item_column(int s) {
  return WARP_LEFT + (B_ALONG_K ? s * 8 + LANE_N : s / 4 * 32 + LANE_N * 4 + s % 4);
}

#define SUM_AT(r, s) (((r) / 2 * ITEM_N + (s)) * 2 + (r) % 2)

INLINE uint row_of(int e) {
  return item_row(e / (2 * ITEM_N) * 2 + e % 2);
}

INLINE uint column_of(int e) {
  return item_column(e / 2 % ITEM_N);
}

// Loads four steps of K of a work-item's rows of one factor, from step `first + k` of the slab on.
// `first` is a multiple of 8, and `k` a constant.
INLINE void load_steps(float values[][4], local const uchar* slab, bool of_a, uint first, int k) {
  const bool along_k = of_a ? A_ALONG_K : B_ALONG_K;
  // After this many of its rows the swizzle repeats, so their distance is a constant.
  const int period = of_a ? (along_k ? 2 : 8) : (along_k ? 1 : 4);
  const uint start = (uint)(size_t)slab + (of_a ? 0 : B_START) + (along_k ? 0 : first * LINE_BYTES);
  UNROLL for (int e = 0; e < (of_a ? ITEM_M : ITEM_N); ++e) {
    const int r = along_k ? e : e / 4 * 4;
    const uint row = of_a ? item_row(r % period) : item_column(r % period);
    const uint address = start + factor_offset(along_k, row, along_k ? first + k : k + e % 4) +
                         r / period * (along_k ? 8 : 32) * LINE_BYTES;
    float four[4];
    __asm__ volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
                     : "=f"(four[0]), "=f"(four[1]), "=f"(four[2]), "=f"(four[3])
                     : "r"(address));
    UNROLL for (int d = 0; d < 4; ++d) {
      values[along_k ? r : r + d][along_k ? d : e % 4] = four[d];
    }
  }
}

INLINE void multiply(float* sums, local const uchar* stage, uint warp) {
  _Pragma("nounroll") for (uint first = 0; first < TILE_K; first += UNROLLED_K) {
    local const uchar* slab = stage + first / LINE * SLAB_BYTES;
    UNROLL for (int k = 0; k < UNROLLED_K; k += 4) {
      float from_a[ITEM_M][4];
      float from_b[ITEM_N][4];
      load_steps(from_a, slab, true, first % LINE, k);
      load_steps(from_b, slab, false, first % LINE, k);
      // Each vector of a is used up before the next, so that few are held in registers.
      UNROLL for (int e = 0; e < 4 * ITEM_M; ++e) {
        const int r = A_ALONG_K ? e / 4 : e % ITEM_M;
        const int d = A_ALONG_K ? e % 4 : e / ITEM_M;
        UNROLL for (int turn = 0; turn < ITEM_N; ++turn) {
          // Going back and forth lets each multiplication reuse an operand of the one before.
          const int s = !A_ALONG_K && r % 2 ? ITEM_N - 1 - turn : turn;
          sums[SUM_AT(r, s)] = fma(from_a[r][d], from_b[s][d], sums[SUM_AT(r, s)]);
        }
      }
    }
  }
}
