// GEMM of halves on the tensor cores, straight from operands of any alignment. Each work-item
// loads and stores two neighbouring elements at a time. The host defines:
//   TILE  the rows, and the columns, of a group's tile: 32 or 64
//   A_ALONG_K, B_ALONG_K  1 if that factor is contiguous along K, 0 if along its rows
//   A_PAIRS, B_PAIRS, C_PAIRS  1 if the operand's lines are whole, aligned pairs of halves

#define PAIRS 8                           // that a work-item loads of each factor, for a stage
#define STEPS (2 * PAIRS * GROUP / TILE)  // of K in a stage
#define PADDING 8                         // of a line in local memory, which keeps the banks apart
#define LANE (LOCAL_ID & 31)
#define WARP (LOCAL_ID >> 5)

// A warp multiplies 32 rows by 16 columns. Where a group has more warps than its tile needs, each
// set of them takes a slice of the stage's steps.
#define WARPS_DOWN (TILE / 32)
#define SLICE_WARPS (WARPS_DOWN * TILE / 16)
#define SLICES (GROUP / 32 / SLICE_WARPS)
#define SLICE (SLICES > 1 ? WARP / SLICE_WARPS : 0)
#define WARP_TOP (WARP % WARPS_DOWN * 32)
#define WARP_LEFT (WARP % SLICE_WARPS / WARPS_DOWN * 16)

// How the group shares out lines of so many elements.
#define FIRST_LINE(length) (LOCAL_ID / ((length) / 2))
#define PAIR_IN_LINE(length) (LOCAL_ID % ((length) / 2))
#define LINES_AT_ONCE(length) (2 * GROUP / (length))

#define LINE_LENGTH(along_k) ((along_k) ? STEPS : TILE)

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
INLINE void fetch_stage(uint2 pairs[PAIRS], Panel p, Index k, Index end) {
  const int steps = min(end - k, (Index)STEPS);
  const int length = p.along_k ? steps : p.rows;
  const int lines = p.along_k ? p.rows : steps;
  const int first_line = FIRST_LINE(LINE_LENGTH(p.along_k));
  const int at_once = LINES_AT_ONCE(LINE_LENGTH(p.along_k));
  const int at = 2 * PAIR_IN_LINE(LINE_LENGTH(p.along_k));
  global const ushort* pair = p.first + (p.along_k ? k : k * p.step) + first_line * p.step + at;
  // Otherwise the compiler keeps a pointer for each line, and runs out of registers.
  __asm__ volatile("" : "+l"(pair));
  UNROLL for (int e = 0; e < PAIRS; ++e) {
    const bool has_line = first_line + e * at_once < lines;
    pairs[e] = 0;
    if (has_line && at < length) {
      pairs[e].x = p.has_pairs ? *(global const uint*)pair : pair[0];
    }
    if (!p.has_pairs && has_line && at + 1 < length) {
      pairs[e].y = pair[1];
    }
    pair += at_once * p.step;
  }
}

INLINE void store_stage(local uint* stage, bool along_k, const uint2 pairs[PAIRS]) {
  const int length = LINE_LENGTH(along_k);
  UNROLL for (int e = 0; e < PAIRS; ++e) {
    const int line = FIRST_LINE(length) + e * LINES_AT_ONCE(length);
    stage[line * ((length + PADDING) / 2) + PAIR_IN_LINE(length)] = pairs[e].x | pairs[e].y << 16;
  }
}

// 16 rows by 16 steps of K, as multiply_blocks takes them.
INLINE uint4 blocks_at(local const uint* stage, bool along_k, int row, int k) {
  row += LANE / 8 % 2 * 8;
  k += LANE / 16 * 8;
  const int pitch = LINE_LENGTH(along_k) + PADDING;
  const int element = along_k ? (row + LANE % 8) * pitch + k : (k + LANE % 8) * pitch + row;
  return load_blocks((uint)(size_t)stage + element * 2, !along_k);
}

// A work-item's two rows of the tile. Single elements are half a tile apart, so that each store of
// a column has no gaps.
#define ROW_OF(e) (C_PAIRS ? 2 * PAIR_IN_LINE(TILE) + (e) : PAIR_IN_LINE(TILE) + TILE / 2 * (e))
#define COLUMN_OF(line) (FIRST_LINE(TILE) + (line)*LINES_AT_ONCE(TILE))
#define ITEM_COLUMNS (TILE / LINES_AT_ONCE(TILE))
#define SUM_INDEX(slice, i, j) (((slice)*TILE + (j)) * (TILE + PADDING) + (i))

INLINE void epilogue(Gemm g, Tile tile, local const float* sums, global Part* c) {
  c += tile.c_first + split_offset(g, tile);
  float results[ITEM_COLUMNS][2];
  UNROLL for (int e = 0; e < 2 * ITEM_COLUMNS; ++e) {
    float sum = sums[SUM_INDEX(0, ROW_OF(e % 2), COLUMN_OF(e / 2))];
    UNROLL for (int slice = 1; slice < SLICES; ++slice) {
      sum += sums[SUM_INDEX(slice, ROW_OF(e % 2), COLUMN_OF(e / 2))];
    }
    results[e / 2][e % 2] = sum * tile.alpha.x;
  }
  // Past an edge this reads the last row or column. Without a branch, all the loads overlap.
  if (!is_zero(tile.beta)) {
    UNROLL for (int e = 0; e < 2 * ITEM_COLUMNS; ++e) {
      const int j = min(COLUMN_OF(e / 2), tile.columns - 1);
      results[e / 2][e % 2] +=
          load(c + j * g.c_step, min(ROW_OF(e % 2), tile.rows - 1)) * tile.beta.x;
    }
  }
  c += COLUMN_OF(0) * g.c_step;
  UNROLL for (int line = 0; line < ITEM_COLUMNS; ++line) {
    const int2 rows = lanes_written(tile, 0, COLUMN_OF(line));
#if C_PAIRS
    uint pair;
    vstore_half2_rte((float2)(results[line][0], results[line][1]), 0, (half*)&pair);
    if (ROW_OF(0) < rows.y) {
      ((global uint*)c)[PAIR_IN_LINE(TILE)] = pair;
    }
#else
    UNROLL for (int e = 0; e < 2; ++e) {
      if (ROW_OF(e) >= rows.x && ROW_OF(e) < rows.y) {
        store(results[line][e], c, ROW_OF(e));
      }
    }
#endif
    c += LINES_AT_ONCE(TILE) * g.c_step;
  }
}

KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const ushort* a, global const ushort* b,
            global Part* c, global const BatchEntry* entries) {
  // It holds a stage of each factor, and at the end each slice's sums.
  local float shared[STEPS * (TILE + PADDING)] __attribute__((aligned(16)));
  local uint* a_stage = (local uint*)shared;
  local uint* b_stage = a_stage + STEPS * (TILE + PADDING) / 2;
  const Tile tile = locate_tile(g, get_group_id(0), TILE, alpha, beta, entries);
  if (!is_written(tile, 0, tile.rows, 0, tile.columns)) {
    return;
  }
  const Panel of_a = {a + tile.a_first, A_ALONG_K ? g.a.row_step : g.a.k_step, tile.rows, A_ALONG_K,
                      A_PAIRS};
  const Panel of_b = {b + tile.b_first, B_ALONG_K ? g.b.row_step : g.b.k_step, tile.columns,
                      B_ALONG_K, B_PAIRS};
  float sums[16] = {0};
  uint2 next_a[PAIRS];
  uint2 next_b[PAIRS];
  fetch_stage(next_a, of_a, tile.begin, tile.end);
  fetch_stage(next_b, of_b, tile.begin, tile.end);
  _Pragma("nounroll") for (Index k = tile.begin; k < tile.end; k += STEPS) {
    store_stage(a_stage, A_ALONG_K, next_a);
    store_stage(b_stage, B_ALONG_K, next_b);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (k + STEPS < tile.end) {
      fetch_stage(next_a, of_a, k + STEPS, tile.end);
      fetch_stage(next_b, of_b, k + STEPS, tile.end);
    }
    UNROLL for (int step = 0; step < STEPS / SLICES; step += 16) {
      const int l = SLICE * (STEPS / SLICES) + step;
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
    *(local float2*)(shared + SUM_INDEX(SLICE, i, j)) = (float2)(sums[e], sums[e + 1]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  epilogue(g, tile, shared, c);
}
