// GEMM of halves on the tensor cores, in one launch, for operands of any alignment. A warp loads
// and stores 64 neighbouring elements at a time, two for each work-item. The host defines:
//   A_ALONG_K, B_ALONG_K  1 if that factor is contiguous along K, 0 if along its rows
//   A_PAIRS, B_PAIRS, C_PAIRS  1 if the operand's lines are whole, aligned pairs of halves

#define TILE 64           // its rows, its columns and the steps of K in a stage
#define PITCH (TILE + 8)  // of a line in local memory, which keeps the banks apart
#define LANE (LOCAL_ID & 31)
#define WARP (LOCAL_ID >> 5)
#define WARPS (GROUP / 32)
#define LINES (TILE / WARPS)  // that each warp moves

// A warp multiplies 32 rows by 16 columns.
#define WARP_TOP (WARP % 2 * 32)
#define WARP_LEFT (WARP / 2 * 16)

// One factor's part of a tile.
typedef struct {
  global const ushort* first;
  Index step;  // from one line to the next
  int rows;
  bool along_k;
  bool has_pairs;
} Panel;

// Loads this work-item's part of the stage that begins at k, with zeros past the edges. A pair
// stays in two registers, since joining it would have to wait for the loads.
INLINE void fetch_stage(uint2 pairs[LINES], Panel p, Index k, Index end) {
  const int steps = min(end - k, (Index)TILE);
  const int length = p.along_k ? steps : p.rows;
  const int lines = p.along_k ? p.rows : steps;
  global const ushort* pair = p.first + (p.along_k ? k : k * p.step) + WARP * p.step + 2 * LANE;
  // Otherwise the compiler keeps a pointer for each line, and runs out of registers.
  __asm__ volatile("" : "+l"(pair));
  UNROLL for (int e = 0; e < LINES; ++e) {
    const bool has_line = WARP + e * WARPS < lines;
    pairs[e] = 0;
    if (has_line && 2 * LANE < length) {
      pairs[e].x = p.has_pairs ? *(global const uint*)pair : pair[0];
    }
    if (!p.has_pairs && has_line && 2 * LANE + 1 < length) {
      pairs[e].y = pair[1];
    }
    pair += WARPS * p.step;
  }
}

INLINE void store_stage(local uint* stage, const uint2 pairs[LINES]) {
  UNROLL for (int e = 0; e < LINES; ++e) {
    stage[(WARP + e * WARPS) * (PITCH / 2) + LANE] = pairs[e].x | pairs[e].y << 16;
  }
}

// 16 rows by 16 steps of K, as multiply_blocks takes them.
INLINE uint4 blocks_at(local const uint* stage, bool along_k, int row, int k) {
  row += LANE / 8 % 2 * 8;
  k += LANE / 16 * 8;
  const int element = along_k ? (row + LANE % 8) * PITCH + k : (k + LANE % 8) * PITCH + row;
  return load_blocks((uint)(size_t)stage + element * 2, !along_k);
}

// A work-item's two rows of the tile. Single elements are 32 apart, so that each store of a warp
// has no gaps.
#define ROW_OF(e) (C_PAIRS ? 2 * LANE + (e) : LANE + 32 * (e))

INLINE void epilogue(Gemm g, Tile tile, local const float* sums, global Part* c) {
  c += tile.c_first;
  float results[LINES][2];
  UNROLL for (int e = 0; e < 2 * LINES; ++e) {
    results[e / 2][e % 2] = sums[(WARP + e / 2 * WARPS) * PITCH + ROW_OF(e % 2)] * tile.alpha.x;
  }
  // Past an edge this reads the last row or column. Without a branch, all the loads overlap.
  if (!is_zero(tile.beta)) {
    UNROLL for (int e = 0; e < 2 * LINES; ++e) {
      const int j = min(WARP + e / 2 * WARPS, tile.columns - 1);
      results[e / 2][e % 2] +=
          load(c + j * g.c_step, min(ROW_OF(e % 2), tile.rows - 1)) * tile.beta.x;
    }
  }
  c += WARP * g.c_step;
  UNROLL for (int line = 0; line < LINES; ++line) {
    const int2 rows = lanes_written(tile, 0, WARP + line * WARPS);
#if C_PAIRS
    uint pair;
    vstore_half2_rte((float2)(results[line][0], results[line][1]), 0, (half*)&pair);
    if (ROW_OF(0) < rows.y) {
      ((global uint*)c)[LANE] = pair;
    }
#else
    UNROLL for (int e = 0; e < 2; ++e) {
      if (ROW_OF(e) >= rows.x && ROW_OF(e) < rows.y) {
        store(results[line][e], c, ROW_OF(e));
      }
    }
#endif
    c += WARPS * g.c_step;
  }
}

KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const ushort* a, global const ushort* b,
            global Part* c, global const BatchEntry* entries) {
  // It holds a stage of each factor, and at the end the tile's sums.
  local float shared[TILE * PITCH] __attribute__((aligned(16)));
  local uint* a_stage = (local uint*)shared;
  local uint* b_stage = a_stage + TILE * PITCH / 2;
  const Tile tile = locate_tile(g, get_group_id(0), TILE, alpha, beta, entries);
  if (!is_written(tile, 0, tile.rows, 0, tile.columns)) {
    return;
  }
  const Panel of_a = {a + tile.a_first, A_ALONG_K ? g.a.row_step : g.a.k_step, tile.rows, A_ALONG_K,
                      A_PAIRS};
  const Panel of_b = {b + tile.b_first, B_ALONG_K ? g.b.row_step : g.b.k_step, tile.columns,
                      B_ALONG_K, B_PAIRS};
  float sums[16] = {0};
  uint2 next_a[LINES];
  uint2 next_b[LINES];
  fetch_stage(next_a, of_a, tile.begin, tile.end);
  fetch_stage(next_b, of_b, tile.begin, tile.end);
  _Pragma("nounroll") for (Index k = tile.begin; k < tile.end; k += TILE) {
    store_stage(a_stage, next_a);
    store_stage(b_stage, next_b);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (k + TILE < tile.end) {
      fetch_stage(next_a, of_a, k + TILE, tile.end);
      fetch_stage(next_b, of_b, k + TILE, tile.end);
    }
    UNROLL for (int l = 0; l < TILE; l += 16) {
      const uint4 from_b = blocks_at(b_stage, B_ALONG_K, WARP_LEFT, l);
      UNROLL for (int r = 0; r < 2; ++r) {
        multiply_blocks(sums + 8 * r, blocks_at(a_stage, A_ALONG_K, WARP_TOP + 16 * r, l), from_b);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  UNROLL for (int e = 0; e < 16; e += 2) {
    const int i = WARP_TOP + e / 4 * 8 + LANE % 4 * 2;
    const int j = WARP_LEFT + e / 2 % 2 * 8 + LANE / 4;
    *(local float2*)(shared + j * PITCH + i) = (float2)(sums[e], sums[e + 1]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  epilogue(g, tile, shared, c);
}
