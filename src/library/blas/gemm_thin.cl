// GEMM for a GPU where c has few columns or few rows. It is bound by reading the large factor, so
// that goes from global memory straight to registers.
//
// A work-item sums ITEM_ROWS rows of the large factor against COLUMNS rows of the small one, over
// its share of K. `items_per_sum` work-items share those outputs. The host also defines:
//   ITEM_K         the steps of K in one iteration; with ALIGNED, a vector
//   LARGE_IS_A     1 if c has few columns, 0 if it has few rows
//   LARGE_ALONG_K  1 if the large factor is contiguous along K, 0 if along its rows
//   SMALL_VECS     1 if the small factor can be loaded in vectors along K
//   PREFETCH       1 to load the large factor's vectors one iteration ahead
//   STAGED         1 if the small factor passes through local memory, 0 if it comes from the cache
// With ALIGNED, the large factor is loaded in vectors, and K and its lines are whole vectors long.

#define LARGE(of_a, of_b) (LARGE_IS_A ? (of_a) : (of_b))
#define SMALL(of_a, of_b) (LARGE_IS_A ? (of_b) : (of_a))
#define OUTPUTS (ITEM_ROWS * COLUMNS)

// One factor's part of a tile.
typedef struct {
  global const void* memory;
  int bytes;
  Factor factor;
  Index first;
  int rows;
} Panel;

// A row past the last repeats that, since its results are not stored.
INLINE global const uchar* row_start(Panel p, int row) {
  return (global const uchar*)p.memory +
         (p.first + min(row, p.rows - 1) * p.factor.row_step) * PARTS * p.bytes;
}

// ITEM_K steps of one row. Those from `end` on are zero.
INLINE void load_row(Number steps[ITEM_K], Panel p, int row, Index k, Index end, bool as_vec) {
  global const uchar* line = row_start(p, row);
  if (as_vec) {
    const Lanes loaded = {conjugate_vec_if(load_factor_vec(line, p.bytes, k), p.factor.conjugate)};
    UNROLL for (int d = 0; d < ITEM_K; ++d) {
      steps[d] = loaded.lanes[d];
    }
    return;
  }
  const int count = ALIGNED || ITEM_K == 1 ? ITEM_K : min(end - k, (Index)ITEM_K);
  const Index step_bytes = p.factor.k_step * PARTS * p.bytes;
  line += k * step_bytes;
  UNROLL for (int d = 0; d < ITEM_K; ++d, line += step_bytes) {
    steps[d] = d < count ? conjugate_if(load_factor(line, p.bytes, 0), p.factor.conjugate) : 0;
  }
}

#if ALIGNED
// The same as widened(), word by word. With widened(), NVIDIA's compiler fetches a vector that is
// kept until the next iteration by two loads of 8 bytes, and not by one of 16.
INLINE float2 widened_pair(uint word) {
  return vload_half2(0, (const half*)&word);
}
#define WIDENED(v) \
  (Vec)(widened_pair(v.x), widened_pair(v.y), widened_pair(v.z), widened_pair(v.w))

// Vectors wait in registers as they are stored, since halves take less room.
#if LARGE(A_BYTES, B_BYTES) == 2
typedef Words Stored;
#define LOADED(stored) WIDENED(stored)
#else
typedef Vec Stored;
#define LOADED(stored) (stored)
#endif

INLINE void fetch_large(Stored vecs[ITEM_ROWS], Panel p, int top, Index k) {
  UNROLL for (int e = 0; e < ITEM_ROWS; ++e) {
    global const uchar* line =
        row_start(p, LARGE_ALONG_K ? top + e : min(top + e / LANES * LANES, p.rows - LANES));
    const Index at = LARGE_ALONG_K ? k : (k + e % LANES) * p.factor.k_step;
    vecs[e] = *(global const Stored*)(line + at * PARTS * p.bytes);
  }
}

INLINE void unpack_large(Number rows[ITEM_ROWS][ITEM_K], const Stored vecs[ITEM_ROWS], Panel p) {
  UNROLL for (int e = 0; e < ITEM_ROWS; ++e) {
    const Lanes loaded = {conjugate_vec_if(LOADED(vecs[e]), p.factor.conjugate)};
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      rows[LARGE_ALONG_K ? e : e / LANES * LANES + lane][LARGE_ALONG_K ? lane : e % LANES] =
          loaded.lanes[lane];
    }
  }
}
#endif

INLINE void sum_from_cache(Number sums[OUTPUTS], Panel of_large, Panel of_small, Tile tile, int top,
                           int rank, int items_per_sum) {
  const Index first_k = tile.begin + rank * ITEM_K;
  const int k_stride = items_per_sum * ITEM_K;
#if ALIGNED
  Stored next[ITEM_ROWS];
  if (PREFETCH && first_k < tile.end) {
    fetch_large(next, of_large, top, first_k);
  }
#endif
  _Pragma("nounroll") for (Index k = first_k; k < tile.end; k += k_stride) {
    Number small[COLUMNS][ITEM_K];
    Number large[ITEM_ROWS][ITEM_K];
#if ALIGNED
    if (!PREFETCH) {
      fetch_large(next, of_large, top, k);
    }
#endif
    UNROLL for (int s = 0; s < COLUMNS; ++s) {
      load_row(small[s], of_small, s, k, tile.end, SMALL_VECS);
    }
#if ALIGNED
    unpack_large(large, next, of_large);
    // The last iteration loads its own vectors again, which costs less than a branch.
    if (PREFETCH) {
      fetch_large(next, of_large, top, k + k_stride < tile.end ? k + k_stride : k);
    }
#else
    UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
      load_row(large[r], of_large, top + r, k, tile.end, false);
    }
#endif
    UNROLL for (int s = 0; s < COLUMNS; ++s) {
      UNROLL for (int d = 0; d < ITEM_K; ++d) {
        UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
          sums[s * ITEM_ROWS + r] += times(large[r][d], small[s][d]);
        }
      }
    }
  }
}

#if STAGED
// For eight columns of halves, with both factors in vectors along K. From the cache, each work-item
// would hold and widen every column. Here the group has as many blocks of outputs as columns, and
// each block widens one column for all.
#define RANKS (GROUP / COLUMNS)  // the work-items of one block, which is `items_per_sum`

#if SMALL(A_BYTES, B_BYTES) == 2
typedef Words SmallStored;
#define SMALL_LOADED(stored) WIDENED(stored)
#else
typedef Vec SmallStored;
#define SMALL_LOADED(stored) (stored)
#endif

INLINE void multiply_staged(float sums[OUTPUTS], float large[ITEM_ROWS][ITEM_K],
                            local const float4* own_steps) {
  UNROLL for (int d = 0; d < ITEM_K; d += 4) {
    UNROLL for (int s = 0; s < COLUMNS; ++s) {
      const float4 small = own_steps[(2 * s + d / 4) * RANKS];
      UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
        sums[s * ITEM_ROWS + r] += large[r][d] * small.x;
        sums[s * ITEM_ROWS + r] += large[r][d + 1] * small.y;
        sums[s * ITEM_ROWS + r] += large[r][d + 2] * small.z;
        sums[s * ITEM_ROWS + r] += large[r][d + 3] * small.w;
      }
    }
  }
}

// `stages` has room for two iterations, so each needs one barrier.
INLINE void sum_staged(float sums[OUTPUTS], Panel of_large, Panel of_small, Tile tile, int top,
                       int rank, local float4* stages) {
  const int column = top / ITEM_ROWS;
  const int vecs = (tile.end - tile.begin + ITEM_K - 1) / ITEM_K;
  const Index first = tile.begin / ITEM_K + (rank < vecs ? rank : 0);
  global const SmallStored* small_line =
      (global const SmallStored*)row_start(of_small, column) + first;
  global const Stored* lines[ITEM_ROWS];
  UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
    lines[r] = (global const Stored*)row_start(of_large, top + r) + first;
  }
  SmallStored next_small = 0;
  Stored next[ITEM_ROWS] = {0};
  if (vecs > 0) {
    next_small = *small_line;
    UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
      next[r] = *lines[r];
    }
  }
  int turn = 0;
  _Pragma("nounroll") for (int left = vecs; left > 0; left -= RANKS) {
    local float4* own_steps = stages + turn * 2 * GROUP + rank;
    turn ^= 1;
    const Vec small = SMALL_LOADED(next_small);
    own_steps[2 * column * RANKS] = small.lo;
    own_steps[(2 * column + 1) * RANKS] = small.hi;
    float large[ITEM_ROWS][ITEM_K];
    unpack_large(large, next, of_large);
    // The last iteration loads its own vectors again, which costs less than a branch.
    const int step = rank + RANKS < left ? RANKS : 0;
    next_small = *(small_line += step);
    UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
      next[r] = *(lines[r] += step);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < left) {
      multiply_staged(sums, large, own_steps);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

// With split-K, the sums go to `partials`, and finish_gemm adds them up.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const APart* a, global const BPart* b,
            global Part* c, global const BatchEntry* entries, global Number* partials,
            int items_per_sum) {
  local Number shared[OUTPUTS][GROUP + 1] __attribute__((aligned(16)));
  const Tile tile = locate_tile(g, get_group_id(0), ITEM_K, alpha, beta, entries);
  const Panel of_a = {a, A_BYTES, g.a, tile.a_first, tile.rows};
  const Panel of_b = {b, B_BYTES, g.b, tile.b_first, tile.columns};
  // Neighbouring work-items read neighbouring addresses of the large factor.
  const int blocks = GROUP / items_per_sum;
  const int rank_step = LARGE_ALONG_K ? 1 : blocks;
  const int block_step = LARGE_ALONG_K ? items_per_sum : 1;
  const int rank = LOCAL_ID / rank_step & (items_per_sum - 1);
  const int top = (LOCAL_ID / block_step & (blocks - 1)) * ITEM_ROWS;
  Number sums[OUTPUTS];
  UNROLL for (int e = 0; e < OUTPUTS; ++e) {
    sums[e] = 0;
  }
#if STAGED
  sum_staged(sums, LARGE(of_a, of_b), SMALL(of_a, of_b), tile, top, rank, (local float4*)shared);
#else
  sum_from_cache(sums, LARGE(of_a, of_b), SMALL(of_a, of_b), tile, top, rank, items_per_sum);
#endif

  // The work-items' sums are added up in two rounds, of `segment` and of `segments` terms.
  UNROLL for (int e = 0; e < OUTPUTS; ++e) {
    shared[e][LOCAL_ID] = sums[e];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int segment = min(items_per_sum, max(OUTPUTS, 8));
  const int segments = items_per_sum / segment;
  for (int task = LOCAL_ID; task < OUTPUTS * blocks * segments; task += GROUP) {
    const int block = task / OUTPUTS & (blocks - 1);
    local Number* first =
        &shared[task % OUTPUTS][block * block_step + task / OUTPUTS / blocks * segment * rank_step];
    *first = strided_sum(first, segment, rank_step);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int task = LOCAL_ID; task < OUTPUTS * blocks; task += GROUP) {
    const int row = task / OUTPUTS * ITEM_ROWS + task % ITEM_ROWS;
    const int i = LARGE(row, task % OUTPUTS / ITEM_ROWS);
    const int j = SMALL(row, task % OUTPUTS / ITEM_ROWS);
    if (i >= tile.rows || j >= tile.columns) {
      continue;
    }
    const Number sum = strided_sum(&shared[task % OUTPUTS][task / OUTPUTS * block_step], segments,
                                   segment * rank_step);
    if (partials != 0) {
      partials[partial_index(g, tile.batch_split, tile.top + i, tile.left + j)] = sum;
    } else {
      const Index at = tile.c_first + i + j * g.c_step;
      store(axpby(sum, tile.alpha, tile.beta, c, at), c, at);
    }
  }
}
