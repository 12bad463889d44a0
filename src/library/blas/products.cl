// Matrix times vector, for every kind of storage. A work-item takes COLUMNS columns at a time.
// Elements outside a band or triangle are neither read nor multiplied, so an Inf or NaN in x
// reaches only the outputs that depend on it.

#define SPAN (VECS * LANES)

// Describes the outputs. They go straight to y, or to `partials` as `splits` arrays of `length`.
typedef struct {
  Index length;
  Index splits;
  Index first_partial;
  Index conjugate;
} Sums;
ASSERT_INDEX_COUNT(Sums, 4);

INLINE void write_sum(Number sum, Index i, Index split, Sums sums, global Number* partials,
                      Scalar alpha, Scalar beta, global Part* y, Vector ys) {
  sum = conjugate_if(sum, sums.conjugate);
  if (partials != 0) {
    partials[sums.first_partial + split * sums.length + i] = sum;
  } else {
    const Index at = ys.first + i * ys.step;
    store(axpby(sum, alpha, beta, y, at), y, at);
  }
}

// The rows in [whole_top, whole_bottom) are stored in all the COLUMNS columns from j on.
INLINE Index whole_top(Matrix a, Index j) {
  return j + COLUMNS - 1 - a.above;
}

INLINE Index whole_bottom(Matrix a, Index j) {
  return j + COLUMNS <= a.columns ? min(a.rows, j + a.below + 1) : 0;
}

// For the vector at row i of column j: the first lane that is stored, and the end of those lanes.
INLINE int2 stored_lanes(Matrix a, Index i, Index j) {
  return (int2)(lane_of(j - a.above, i),
                j < a.columns ? lane_of(min(a.rows, j + a.below + 1), i) : 0);
}

// Computes a x. A work-item sums VECS vectors of rows. The blocks of columns are dealt to the
// splits round-robin, which balances the work of a triangle or a band.
KERNEL gemv_n(global const APart* a, Matrix as, global const BPart* x, Vector xs, Sums sums,
              global Number* partials, Scalar alpha, Scalar beta, global Part* y, Vector ys,
              int items_per_sum) {
  const Index items = (as.rows + SPAN - 1) / SPAN;
  const Index split = get_global_id(0) / items;
  const Index top = (get_global_id(0) - split * items) * SPAN;
  if (split >= sums.splits) {
    return;
  }
  const Index bottom = min(as.rows, top + SPAN);
  Lanes totals[VECS];
  for (int r = 0; r < VECS && top + r * LANES < bottom; ++r) {
    totals[r].vec = 0;
  }
  const Index first_block = max((Index)0, top - as.below) / COLUMNS;
  const Index own_block =
      first_block + (split + sums.splits - first_block % sums.splits) % sums.splits;
  const Index end = min(as.columns, bottom + as.above);
  for (Index j = own_block * COLUMNS; j < end; j += sums.splits * COLUMNS) {
    Number factors[COLUMNS];
    Index starts[COLUMNS];
    Index start = column_start(as, j);
    UNROLL for (int c = 0; c < COLUMNS; ++c) {
      factors[c] = j + c < as.columns ? factor_element(x, B_BYTES, xs, j + c) : (Number)0;
      starts[c] = start;
      start += as.step + as.growth * (j + c);
    }
    const int first_vec = VECS > 1 ? max((Index)0, j - as.above - top) / LANES : 0;
    const Index end_row = min(bottom, j + COLUMNS + as.below);
    for (int r = first_vec; r < VECS && top + r * LANES < end_row; ++r) {
      const Index i = top + r * LANES;
      Vec total = totals[r].vec;
      if (i >= whole_top(as, j) && i + LANES <= whole_bottom(as, j)) {
        UNROLL for (int c = 0; c < COLUMNS; ++c) {
          total += vec_times(load_factor_vec(a, A_BYTES, starts[c] + i), factors[c]);
        }
      } else {
        UNROLL_ON_GPU for (int c = 0; c < COLUMNS; ++c) {
          const int2 stored = stored_lanes(as, i, j + c);
          const Vec vec = gather_factor(a, A_BYTES, starts[c] + i, 1, stored.x, stored.y);
          total += mask_lanes(vec_times(vec, factors[c]), stored.x, stored.y);
        }
      }
      totals[r].vec = total;
    }
  }
  for (int r = 0; r < VECS && top + r * LANES < bottom; ++r) {
    UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
      const Index i = top + r * LANES + lane;
      if (i < bottom) {
        write_sum(totals[r].lanes[lane], i, split, sums, partials, alpha, beta, y, ys);
      }
    }
  }
}

// Computes a^T x. `items_per_sum` work-items share one split of the rows of COLUMNS columns.
KERNEL gemv_t(global const APart* a, Matrix as, global const BPart* x, Vector xs, Sums sums,
              global Number* partials, Scalar alpha, Scalar beta, global Part* y, Vector ys,
              int items_per_sum) {
  local Number shared[COLUMNS][GROUP];
  const int rank = LOCAL_ID & (items_per_sum - 1);
  const Index blocks = (as.columns + COLUMNS - 1) / COLUMNS;
  const Index task = get_global_id(0) / items_per_sum;
  const Index split = task / blocks;
  const Index j = (task - split * blocks) * COLUMNS;
  const Index top = max((Index)0, j - as.above) / LANES * LANES;
  const Index bottom = min(as.rows, j + COLUMNS + as.below);
  const Index share = (max((Index)0, bottom - top) / sums.splits + LANES) / LANES * LANES;
  const Index end = split < sums.splits ? min(bottom, top + (split + 1) * share) : 0;
  Vec totals[COLUMNS];
  Index starts[COLUMNS];
  UNROLL for (int c = 0; c < COLUMNS; ++c) {
    totals[c] = 0;
    starts[c] = column_start(as, j + c);
  }
  for (Index i = top + split * share + rank * LANES; i < end; i += items_per_sum * LANES) {
    const Vec factors = read_factor_vec(x, B_BYTES, xs, i, lane_of(as.rows, i));
    if (i >= whole_top(as, j) && i + LANES <= whole_bottom(as, j)) {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        totals[c] += vec_times_vec(load_factor_vec(a, A_BYTES, starts[c] + i), factors);
      }
    } else {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        const int2 stored = stored_lanes(as, i, j + c);
        const Vec vec = gather_factor(a, A_BYTES, starts[c] + i, 1, stored.x, stored.y);
        totals[c] += mask_lanes(vec_times_vec(vec, factors), stored.x, stored.y);
      }
    }
  }
  UNROLL for (int c = 0; c < COLUMNS; ++c) {
    shared[c][LOCAL_ID] = sum_of_lanes(totals[c]);
  }
#if GROUP > 1
  for (int stride = items_per_sum / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < stride) {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        shared[c][LOCAL_ID] += shared[c][LOCAL_ID + stride];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int c = rank; c < COLUMNS && j + c < as.columns && split < sums.splits; c += items_per_sum) {
    write_sum(shared[c][LOCAL_ID - rank], j + c, split, sums, partials, alpha, beta, y, ys);
  }
}

// What finish_product must add for a diagonal that the kernels above were told to skip.
#define DIAGONAL_NONE 0
#define DIAGONAL_UNIT 1
#define DIAGONAL_REAL 2

#define FINISH_SPAN (GROUP > 1 ? 1 : 4096)

// y = alpha (the partial sums + the diagonal of a times x) + beta y. x may be y.
KERNEL finish_product(global const APart* a, Matrix as, global const BPart* x, Vector xs, Sums sums,
                      global Number* partials, Scalar alpha, Scalar beta, global Part* y, Vector ys,
                      int items_per_sum, int diagonal) {
  local Number shared[GROUP];
  const int outputs = GROUP / items_per_sum;
  const Index first = (get_group_id(0) * outputs + LOCAL_ID % outputs) * FINISH_SPAN;
  const int count = GROUP > 1 ? 1 : min(sums.length - first, (Index)FINISH_SPAN);
  for (int e = 0; e < count; ++e) {
    const Index i = first + e;
    const int splits = i < sums.length ? sums.splits : 0;
    Number sum = sum_of_splits(partials + i, sums.length, splits, items_per_sum, shared);
    if (LOCAL_ID < outputs && i < sums.length) {
      if (diagonal == DIAGONAL_UNIT) {
        sum += factor_element(x, B_BYTES, xs, i);
      } else if (diagonal == DIAGONAL_REAL) {
        sum += factor_element(x, B_BYTES, xs, i) *
               REAL_PART(load_factor(a, A_BYTES, column_start(as, i) + i));
      }
      const Index at = ys.first + i * ys.step;
      store(axpby(sum, alpha, beta, y, at), y, at);
    }
  }
}
