// Matrix times vector, for every storage. A work-item takes COLUMNS columns at a time. Elements
// outside a band or triangle are neither read nor multiplied, so a NaN goes only where it should.

#define SPAN (RUNS * LANES)

// Where the sums go: into y, or into slices of partial sums if there are any.
typedef struct {
  Index length;
  Index splits;
  Index first_partial;
  Index conjugate;
} Sums;

INLINE void deliver(Number sum, Index i, Index split, Sums sums, global Number* partials,
                    Scalar alpha, Scalar beta, global Part* y, Vector ys) {
  sum = conjugate_if(sum, sums.conjugate);
  if (partials != 0) {
    partials[sums.first_partial + split * sums.length + i] = sum;
  } else {
    const Index at = ys.first + i * ys.step;
    store(blend(sum, alpha, beta, y, at), y, at);
  }
}

// The rows that each of the columns from j holds.
INLINE Index whole_top(Matrix a, Index j) {
  return j + COLUMNS - 1 - a.above;
}

INLINE Index whole_bottom(Matrix a, Index j) {
  return j + COLUMNS <= a.columns ? min(a.rows, j + a.below + 1) : 0;
}

// The lanes that column j has of the run at row i.
INLINE int2 lanes_held(Matrix a, Index i, Index j) {
  return (int2)(lane_of(j - a.above, i),
                j < a.columns ? lane_of(min(a.rows, j + a.below + 1), i) : 0);
}

// a x. A work-item sums RUNS runs of rows. The slices take turns at the blocks of columns, which
// shares out a triangle or a band evenly.
KERNEL multiply_across(global const Part* a, Matrix as, global const Part* x, Vector xs, Sums sums,
                       global Number* partials, Scalar alpha, Scalar beta, global Part* y,
                       Vector ys, int team) {
  const Index items = (as.rows + SPAN - 1) / SPAN;
  const Index split = get_global_id(0) / items;
  const Index top = (get_global_id(0) - split * items) * SPAN;
  if (split >= sums.splits) {
    return;
  }
  const Index bottom = min(as.rows, top + SPAN);
  Lanes totals[RUNS];
  for (int r = 0; r < RUNS && top + r * LANES < bottom; ++r) {
    totals[r].run = 0;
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
      factors[c] = j + c < as.columns ? element(x, xs, j + c) : (Number)0;
      starts[c] = start;
      start += as.step + as.growth * (j + c);
    }
    const int first_run = RUNS > 1 ? max((Index)0, j - as.above - top) / LANES : 0;
    const Index end_row = min(bottom, j + COLUMNS + as.below);
    for (int r = first_run; r < RUNS && top + r * LANES < end_row; ++r) {
      const Index i = top + r * LANES;
      Run total = totals[r].run;
      if (i >= whole_top(as, j) && i + LANES <= whole_bottom(as, j)) {
        UNROLL for (int c = 0; c < COLUMNS; ++c) {
          total += run_times(load_run(a, starts[c] + i), factors[c]);
        }
      } else {
        UNROLL_ON_GPU for (int c = 0; c < COLUMNS; ++c) {
          const int2 held = lanes_held(as, i, j + c);
          const Run run = gather(a, starts[c] + i, 1, held.x, held.y);
          total += keep(run_times(run, factors[c]), held.x, held.y);
        }
      }
      totals[r].run = total;
    }
  }
  for (int r = 0; r < RUNS && top + r * LANES < bottom; ++r) {
    UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
      const Index i = top + r * LANES + lane;
      if (i < bottom) {
        deliver(totals[r].lanes[lane], i, split, sums, partials, alpha, beta, y, ys);
      }
    }
  }
}

// a^T x. A team of work-items goes down one slice of its columns together.
KERNEL multiply_down(global const Part* a, Matrix as, global const Part* x, Vector xs, Sums sums,
                     global Number* partials, Scalar alpha, Scalar beta, global Part* y, Vector ys,
                     int team) {
  local Number shared[COLUMNS][GROUP];
  const int member = ITEM & (team - 1);
  const Index blocks = (as.columns + COLUMNS - 1) / COLUMNS;
  const Index task = get_global_id(0) / team;
  const Index split = task / blocks;
  const Index j = (task - split * blocks) * COLUMNS;
  const Index top = max((Index)0, j - as.above) / LANES * LANES;
  const Index bottom = min(as.rows, j + COLUMNS + as.below);
  const Index share = (max((Index)0, bottom - top) / sums.splits + LANES) / LANES * LANES;
  const Index end = split < sums.splits ? min(bottom, top + (split + 1) * share) : 0;
  Run totals[COLUMNS];
  Index starts[COLUMNS];
  UNROLL for (int c = 0; c < COLUMNS; ++c) {
    totals[c] = 0;
    starts[c] = column_start(as, j + c);
  }
  for (Index i = top + split * share + member * LANES; i < end; i += team * LANES) {
    const Run factors = read_run(x, xs, i, lane_of(as.rows, i));
    if (i >= whole_top(as, j) && i + LANES <= whole_bottom(as, j)) {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        totals[c] += run_times_run(load_run(a, starts[c] + i), factors);
      }
    } else {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        const int2 held = lanes_held(as, i, j + c);
        const Run run = gather(a, starts[c] + i, 1, held.x, held.y);
        totals[c] += keep(run_times_run(run, factors), held.x, held.y);
      }
    }
  }
  UNROLL for (int c = 0; c < COLUMNS; ++c) {
    shared[c][ITEM] = sum_of_lanes(totals[c]);
  }
#if GROUP > 1
  for (int half_team = team / 2; half_team > 0; half_team /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < half_team) {
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        shared[c][ITEM] += shared[c][ITEM + half_team];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int c = member; c < COLUMNS && j + c < as.columns && split < sums.splits; c += team) {
    deliver(shared[c][ITEM - member], j + c, split, sums, partials, alpha, beta, y, ys);
  }
}

// The diagonals that the products above leave out.
#define DIAGONAL_NONE 0
#define DIAGONAL_UNIT 1
#define DIAGONAL_REAL 2

#define FINISH_SPAN (GROUP > 1 ? 1 : 4096)

// y = alpha (the partial sums + the diagonal of a times x) + beta y. x may be y.
KERNEL finish_product(global const Part* a, Matrix as, global const Part* x, Vector xs, Sums sums,
                      global Number* partials, Scalar alpha, Scalar beta, global Part* y, Vector ys,
                      int team, int diagonal) {
  local Number shared[GROUP];
  const int outputs = GROUP / team;
  const Index first = (get_group_id(0) * outputs + ITEM % outputs) * FINISH_SPAN;
  const int count = GROUP > 1 ? 1 : min(sums.length - first, (Index)FINISH_SPAN);
  for (int e = 0; e < count; ++e) {
    const Index i = first + e;
    const int splits = i < sums.length ? sums.splits : 0;
    Number sum = sum_of_splits(partials + i, sums.length, splits, team, shared);
    if (ITEM < outputs && i < sums.length) {
      if (diagonal == DIAGONAL_UNIT) {
        sum += element(x, xs, i);
      } else if (diagonal == DIAGONAL_REAL) {
        sum += element(x, xs, i) * load_real(a, (column_start(as, i) + i) * PARTS);
      }
      const Index at = ys.first + i * ys.step;
      store(blend(sum, alpha, beta, y, at), y, at);
    }
  }
}
