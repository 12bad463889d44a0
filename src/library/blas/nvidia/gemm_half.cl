// GEMM of halves on Ampere's tensor cores, with float sums. The host defines TILE_K and STAGES.
//
// `pack` first copies both factors to scratch memory, tile by tile, as [k / 8][row][k % 8] and
// padded with zeros. That is the layout that ldmatrix reads, and it makes a stage one
// contiguous block, whatever the transposes, offsets and sizes were.
//
// The instructions compute the transpose of c. The rows of a are permuted as they are packed, so
// that a work-item's results are 8 consecutive rows of c, which it stores as one vector.

#define TILE_M 256
#define TILE_N 128
#define A_STAGE_BYTES (TILE_M * TILE_K * 2)
#define B_STAGE_BYTES (TILE_N * TILE_K * 2)
#define PACK_GROUP 256

// The permutation within each 32 rows. It is its own inverse.
INLINE int permuted(int row) {
  return (row & ~30) | (row & 6) << 2 | (row & 24) >> 2;
}

// A group packs 128 rows by 64 steps of K.
INLINE void pack_block(global const ushort* source, Factor factor, long rows, long k, bool wide,
                       bool of_a, uint block, global uint4* packed) {
  const uint k_blocks = (k + 63) / 64;
  const long top = (long)(block / k_blocks) * 128;
  const long begin = (long)(block % k_blocks) * 64;
  const int tile_rows = of_a ? TILE_M : TILE_N;
  const bool along_k = factor.row_step != 1;
  packed += (top / tile_rows * k_blocks * 64 + begin) / 8 * tile_rows + top % tile_rows;
  uint4 chunks[4];
  int places[4];
  UNROLL for (int e = 0; e < 4; ++e) {
    const int number = e * PACK_GROUP + LOCAL_ID;
    const int place = along_k ? number / 64 * 8 + number % 8 : number % 128;
    const int chunk = along_k ? number / 8 % 8 : number / 128;
    const long i = top + (of_a ? permuted(place) : place);
    const long l = begin + chunk * 8;
    global const ushort* first = source + factor.first + i * factor.row_step + l * factor.k_step;
    places[e] = chunk * tile_rows + place;
    if (wide && along_k && i < rows && l + 8 <= k) {
      chunks[e] = *(global const uint4*)first;
    } else {
      const int count = i < rows ? min(k - l, 8L) : 0;
      uint h[8];
      UNROLL for (int d = 0; d < 8; ++d) {
        h[d] = d < count ? first[d * factor.k_step] : 0;
      }
      chunks[e] = (uint4)(h[0], h[2], h[4], h[6]) | (uint4)(h[1], h[3], h[5], h[7]) << 16;
    }
  }
  UNROLL for (int e = 0; e < 4; ++e) {
    packed[places[e]] = chunks[e];
  }
}

// The size of a packed tile, in units of 16 bytes. K is padded to a multiple of 64.
INLINE long packed_tile_size(Gemm g, int rows) {
  return (g.k + 63) / 64 * 8 * rows;
}

INLINE long packed_batch_size(Gemm g) {
  return g.tiles_m * packed_tile_size(g, TILE_M) + g.tiles_n * packed_tile_size(g, TILE_N);
}

kernel __attribute__((reqd_work_group_size(PACK_GROUP, 1, 1))) void pack(
    Gemm g, global const ushort* a, int a_wide, global const ushort* b, int b_wide,
    global const BatchEntry* entries, global uint4* packed) {
  const uint a_blocks = g.tiles_m * (TILE_M / 128) * ((g.k + 63) / 64);
  const uint blocks = a_blocks + g.tiles_n * (TILE_N / 128) * ((g.k + 63) / 64);
  const uint batch = (uint)get_group_id(0) / blocks;
  const uint block = (uint)get_group_id(0) % blocks;
  packed += batch * packed_batch_size(g);
  if (block < a_blocks) {
    a += batch * g.a.batch_step + (entries != 0 ? entries[batch].offsets[0] : 0);
    pack_block(a, g.a, g.m, g.k, a_wide, true, block, packed);
  } else {
    b += batch * g.b.batch_step + (entries != 0 ? entries[batch].offsets[1] : 0);
    pack_block(b, g.b, g.n, g.k, b_wide, false, block - a_blocks,
               packed + g.tiles_m * packed_tile_size(g, TILE_M));
  }
}

// A warp's results are BLOCKS_DOWN blocks of 8 rows by BLOCKS_ACROSS blocks of 16 columns.
#define BLOCKS_DOWN 8
#define BLOCKS_ACROSS 4
#define WARP_TOP (LOCAL_ID / 32 % 4 * 64)
#define WARP_LEFT (LOCAL_ID / 128 * 64)

#define VECS_DOWN (BLOCKS_DOWN / 4)
#define ROW_OF(r) (WARP_TOP + (r)*32 + LOCAL_ID % 4 * 8)
#define COLUMN_OF(line) (WARP_LEFT + (line)*8 + LOCAL_ID % 32 / 4)

INLINE Vec vec_of(const float* sums, int line, int r) {
  Lanes sum;
  UNROLL for (int e = 0; e < 8; ++e) {
    sum.reals[e] = sums[(line / 2 * BLOCKS_DOWN + 4 * r + e / 2) * 4 + line % 2 * 2 + e % 2];
  }
  return sum.vec;
}

INLINE void epilogue_inside(Gemm g, Tile tile, const float* sums, global Part* c) {
  UNROLL for (int line = 0; line < 2 * BLOCKS_ACROSS; ++line) {
    Vec results[VECS_DOWN];
    UNROLL for (int r = 0; r < VECS_DOWN; ++r) {
      results[r] = result_at(g, tile, vec_of(sums, line, r), c, ROW_OF(r), COLUMN_OF(line), true);
    }
    UNROLL for (int r = 0; r < VECS_DOWN; ++r) {
      write_result(g, tile, results[r], c, ROW_OF(r), COLUMN_OF(line), true);
    }
  }
}

// Unrolling the second loop would double the time to compile, so the sums go through an array that
// spills from the registers.
INLINE void epilogue_edge(Gemm g, Tile tile, const float* sums, global Part* c) {
  Vec vecs[16];
  UNROLL for (int e = 0; e < 16; ++e) {
    vecs[e] = vec_of(sums, e / VECS_DOWN, e % VECS_DOWN);
  }
  _Pragma("nounroll") for (int e = 0; e < 16; ++e) {
    const int i = ROW_OF(e % VECS_DOWN);
    const int j = COLUMN_OF(e / VECS_DOWN);
    write_result(g, tile, result_at(g, tile, vecs[e], c, i, j, false), c, i, j, false);
  }
}

// The test of beta is hoisted out of the loops, so that the loads of c overlap. The last two
// branches are the same on purpose.
INLINE void epilogue(Gemm g, Tile tile, const float* sums, global Part* c) {
  if (!is_inside(tile, 0, TILE_M, 0, TILE_N)) {
    epilogue_edge(g, tile, sums, c);
  } else if (is_zero(tile.beta)) {
    epilogue_inside(g, tile, sums, c);
  } else {
    epilogue_inside(g, tile, sums, c);
  }
}

typedef struct {
  global const uint4* a;
  global const uint4* b;
  int steps;
} PackedFactors;

INLINE PackedFactors factors_of(Gemm g, Tile tile, global const uint4* packed) {
  const long a_size = packed_tile_size(g, TILE_M);
  packed += tile.batch_split * packed_batch_size(g);
  const PackedFactors factors = {packed + tile.top / TILE_M * a_size + tile.begin / 8 * TILE_M,
                                 packed + g.tiles_m * a_size +
                                     tile.left / TILE_N * packed_tile_size(g, TILE_N) +
                                     tile.begin / 8 * TILE_N,
                                 is_written(tile, 0, tile.rows, 0, tile.columns)
                                     ? (tile.end - tile.begin + TILE_K - 1) / TILE_K
                                     : 0};
  return factors;
}

INLINE void copy_stage(uint target, global const uint4* source, int bytes) {
  UNROLL for (int e = 0; e < bytes / 16; e += GROUP) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     :
                     : "r"(target + (e + LOCAL_ID) * 16), "l"(source + e + LOCAL_ID));
  }
}

// NVIDIA's compiler takes a plain pointer to be generic, and would not pass it on as an array.
INLINE void multiply(float sums[128], uint stage) {
  const int row = LOCAL_ID % 16;
  const int chunk = LOCAL_ID % 32 / 16;
  UNROLL for (int l = 0; l < TILE_K / 8; l += 2) {
    uint4 from_a[BLOCKS_DOWN / 2];
    UNROLL for (int r = 0; r < BLOCKS_DOWN / 2; ++r) {
      from_a[r] = load_blocks(stage + ((l + chunk) * TILE_M + WARP_TOP + r * 16 + row) * 16, false);
    }
    UNROLL for (int s = 0; s < BLOCKS_ACROSS; ++s) {
      const uint4 from_b = load_blocks(
          stage + A_STAGE_BYTES + ((l + chunk) * TILE_N + WARP_LEFT + s * 16 + row) * 16, false);
      UNROLL for (int r = 0; r < BLOCKS_DOWN / 2; ++r) {
        multiply_blocks(sums + (s * BLOCKS_DOWN + 2 * r) * 4, from_a[r], from_b);
      }
    }
  }
}

KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const uint4* packed, global Part* c,
            global const BatchEntry* entries) {
  local uint4 stages[STAGES][(A_STAGE_BYTES + B_STAGE_BYTES) / 16];
  const Tile tile = locate_tile(g, get_group_id(0), TILE_K, alpha, beta, entries);
  const PackedFactors factors = factors_of(g, tile, packed);
  float sums[128];
  UNROLL for (int e = 0; e < 128; ++e) {
    sums[e] = 0;
  }
  int slot = 0;
  for (int step = 1 - STAGES; step < factors.steps; ++step) {
    __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    const long next = step + STAGES - 1;
    if (next < factors.steps) {
      copy_stage((uint)(size_t)stages[slot], factors.a + next * (A_STAGE_BYTES / 16),
                 A_STAGE_BYTES);
      copy_stage((uint)(size_t)stages[slot] + A_STAGE_BYTES,
                 factors.b + next * (B_STAGE_BYTES / 16), B_STAGE_BYTES);
    }
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
    slot = slot == STAGES - 1 ? 0 : slot + 1;
    if (step >= 0) {
      multiply(sums, (uint)(size_t)stages[slot]);
    }
  }
  epilogue(g, tile, sums, c);
}
