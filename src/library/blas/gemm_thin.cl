// GEMM for a GPU where c has few columns or few rows. It is bound by reading the large factor, so
// that goes from global memory straight to registers, and the small factor comes from the cache.
//
// A work-item sums ITEM_ROWS rows of the large factor against COLUMNS rows of the small one, over
// its share of K. `items_per_sum` work-items share those outputs. The host also defines:
//   LARGE_IS_A     1 if c has few columns, 0 if it has few rows
//   LARGE_ALONG_K  1 if the large factor is contiguous along K, 0 if along its rows
//   SMALL_VECS     1 if the small factor can be loaded in vectors along K
//   PREFETCH       1 to load the large factor's vectors one iteration ahead
// With ALIGNED, the large factor is loaded in vectors, and K and its lines are whole vectors long.

#define LARGE(of_a, of_b) (LARGE_IS_A ? (of_a) : (of_b))
#define SMALL(of_a, of_b) (LARGE_IS_A ? (of_b) : (of_a))
#define ITEM_K (ALIGNED ? LANES : 1)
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

INLINE void unpack_row(Number steps[ITEM_K], Vec vec, Panel p) {
  const Lanes loaded = {conjugate_vec_if(vec, p.factor.conjugate)};
  UNROLL for (int d = 0; d < ITEM_K; ++d) {
    steps[d] = loaded.lanes[d];
  }
}

// ITEM_K steps of one row.
INLINE void load_row(Number steps[ITEM_K], Panel p, int row, Index k, bool as_vec) {
  global const uchar* line = row_start(p, row);
  if (as_vec) {
    unpack_row(steps, load_factor_vec(line, p.bytes, k), p);
  } else {
    UNROLL for (int d = 0; d < ITEM_K; ++d) {
      steps[d] =
          conjugate_if(load_factor(line, p.bytes, (k + d) * p.factor.k_step), p.factor.conjugate);
    }
  }
}

#if ALIGNED
// The large factor's vectors wait in registers as they are stored, since halves take less room.
#if (LARGE_IS_A ? A_BYTES : B_BYTES) == 2
typedef Words Stored;
#define LOADED(stored) widened(stored)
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

// With split-K, the sums go to `partials`, and finish_gemm adds them up.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const APart* a, global const BPart* b,
            global Part* c, global const BatchEntry* entries, global Number* partials,
            int items_per_sum) {
  local Number shared[OUTPUTS][GROUP + 1];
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
  const Index first_k = tile.begin + rank * ITEM_K;
  const int k_stride = items_per_sum * ITEM_K;
#if ALIGNED
  Stored next[ITEM_ROWS];
  if (PREFETCH && first_k < tile.end) {
    fetch_large(next, LARGE(of_a, of_b), top, first_k);
  }
#endif
  _Pragma("nounroll") for (Index k = first_k; k < tile.end; k += k_stride) {
    Number small[COLUMNS][ITEM_K];
    Number large[ITEM_ROWS][ITEM_K];
#if ALIGNED
    if (!PREFETCH) {
      fetch_large(next, LARGE(of_a, of_b), top, k);
    }
#endif
    UNROLL for (int s = 0; s < COLUMNS; ++s) {
      load_row(small[s], SMALL(of_a, of_b), s, k, SMALL_VECS);
    }
#if ALIGNED
    unpack_large(large, next, LARGE(of_a, of_b));
    // The last iteration loads its own vectors again, which costs less than a branch.
    if (PREFETCH) {
      fetch_large(next, LARGE(of_a, of_b), top, k + k_stride < tile.end ? k + k_stride : k);
    }
#else
    UNROLL for (int r = 0; r < ITEM_ROWS; ++r) {
      load_row(large[r], LARGE(of_a, of_b), top + r, k, false);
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
