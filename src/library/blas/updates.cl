// Routines whose every output needs only a few inputs. A work-item takes RUNS runs in a row.

#define SPAN (RUNS * LANES)

// PoCL ignores OpenCL's own prefetch. Past the end of a buffer, this one does no harm.
INLINE void read_ahead(global const Part* memory, Index i) {
#if defined(__x86_64__) || defined(__aarch64__)
  __builtin_prefetch((const void*)((size_t)(memory + i * PARTS) + 2048));
#endif
}

// How many of a CPU's runs from element i can take a loop that tests nothing for each of them.
INLINE int plain_runs(Index n, Index i, bool are_plain) {
  return GROUP == 1 && are_plain ? clamp((n - i) / LANES, (Index)0, (Index)RUNS) : 0;
}

INLINE bool is_plain(Vector v) {
  return v.step == 1 && !(PARTS == 2 && v.conjugate);
}

// What `update` adds up.
#define HAS_X 1
#define HAS_Y 2
#define HAS_Z 4

INLINE Run updated(int terms, Scalar alpha, Run x, Run y, Scalar beta, Run z) {
  Run result = (terms & HAS_Y) ? run_times_run(x, y) : x;
  // A copy keeps its bits even where arithmetic would flush them.
  if (alpha.x != 1 || alpha.y != 0) {
    result = scaled_run(result, alpha);
  }
  if (terms & HAS_Z) {
    result = (terms & HAS_X) ? result + scaled_run(z, beta) : scaled_run(z, beta);
  }
  return result;
}

INLINE Run stream_run(bool is_wanted, global const Part* memory, Index i) {
  if (!is_wanted) {
    return 0;
  }
  read_ahead(memory, i);
  return load_run(memory, i);
}

// z = alpha x y + beta z, without the operands that `terms` leaves out. A batch has its `members`,
// or else equal distances, which is also how the columns of a matrix are copied.
KERNEL update(Index n, int terms, Scalar alpha, global const Part* x, Vector first_xs,
              global const Part* y, Vector ys, Scalar beta, global Part* z, Vector first_zs,
              Index batches, Index x_distance, Index z_distance, global const Member* members) {
  // Copies, since on PoCL the work-items of a group share a struct that is an argument.
  Vector xs = first_xs;
  Vector zs = first_zs;
  Index item = get_global_id(0);
  if (batches > 1 || members != 0) {
    const Index items = (n + SPAN - 1) / SPAN;
    const Index batch = item / items;
    if (batch >= batches) {
      return;
    }
    item -= batch * items;
    xs.first += batch * x_distance;
    zs.first += batch * z_distance;
    if (members != 0) {
      xs.first += members[batch].offsets[0];
      zs.first += members[batch].offsets[1];
      alpha = members[batch].alpha;
      if (is_zero(alpha)) {
        return;
      }
    }
  }
  const int plain = plain_runs(n, item * SPAN, is_plain(xs) && is_plain(ys) && is_plain(zs));
  for (Index i = item * SPAN; i < item * SPAN + plain * LANES; i += LANES) {
    const Run from_x = stream_run(terms & HAS_X, x, xs.first + i);
    const Run from_y = stream_run(terms & HAS_Y, y, ys.first + i);
    const Run from_z = (terms & HAS_Z) ? load_run(z, zs.first + i) : (Run)0;
    read_ahead(z, zs.first + i);
    store_run(updated(terms, alpha, from_x, from_y, beta, from_z), z, zs.first + i);
  }
  for (int r = plain; r < RUNS; ++r) {
    const Index i = item * SPAN + r * LANES;
    if (i >= n) {
      break;
    }
    const int count = lane_of(n, i);
    const Run from_x = (terms & HAS_X) ? read_run(x, xs, i, count) : (Run)0;
    const Run from_y = (terms & HAS_Y) ? read_run(y, ys, i, count) : (Run)0;
    const Run from_z = (terms & HAS_Z) ? read_run(z, zs, i, count) : (Run)0;
    write_run(updated(terms, alpha, from_x, from_y, beta, from_z), z, zs, i, count);
  }
}

// (x, y) = H (x, y), where H is a swap, the rotation (c, s), or what rotmg left in `param`.
KERNEL rotate_pair(Index n, global Part* x, Vector xs, global Part* y, Vector ys, int swaps,
                   Scalar rotation, global const Part* param, Index param_offset) {
  Real h11 = rotation.x;
  Real h12 = rotation.y;
  Real h21 = -rotation.y;
  Real h22 = rotation.x;
  if (param != 0) {
    const Real flag = load_real(param, param_offset);
    if (flag == -2) {
      return;
    }
    h11 = flag == 0 ? 1 : load_real(param, param_offset + 1);
    h21 = flag > 0 ? -1 : load_real(param, param_offset + 2);
    h12 = flag > 0 ? 1 : load_real(param, param_offset + 3);
    h22 = flag == 0 ? 1 : load_real(param, param_offset + 4);
  }
  const Index begin = get_global_id(0) * SPAN;
  const int plain = plain_runs(n, begin, is_plain(xs) && is_plain(ys));
  for (Index i = begin; i < begin + plain * LANES; i += LANES) {
    const Run a = stream_run(true, x, xs.first + i);
    const Run b = stream_run(true, y, ys.first + i);
    store_run(swaps ? b : h11 * a + h12 * b, x, xs.first + i);
    store_run(swaps ? a : h21 * a + h22 * b, y, ys.first + i);
  }
  for (int r = plain; r < RUNS; ++r) {
    const Index i = begin + r * LANES;
    if (i >= n) {
      break;
    }
    const int count = lane_of(n, i);
    const Run a = read_run(x, xs, i, count);
    const Run b = read_run(y, ys, i, count);
    write_run(swaps ? b : h11 * a + h12 * b, x, xs, i, count);
    write_run(swaps ? a : h21 * a + h22 * b, y, ys, i, count);
  }
}

// What `update_rank` adds to a: alpha x y^T, and so on.
#define RANK_TWO 1
#define HERMITIAN 2

// A work-item takes its runs from COLUMNS columns.
KERNEL update_rank(int kind, Scalar alpha, global const Part* x, Vector xs, global const Part* y,
                   Vector ys, global Part* a, Matrix as) {
  const Index items = (as.rows + SPAN - 1) / SPAN;
  const Index j = get_global_id(0) / items * COLUMNS;
  const Index top = (get_global_id(0) - j / COLUMNS * items) * SPAN;
  const Index bottom = min(min(as.rows, top + SPAN), j + COLUMNS + as.below);
  if (j >= as.columns || top >= bottom || top + SPAN <= j - as.above) {
    return;
  }
  const bool hermitian = kind & HERMITIAN;
  Number of_x[COLUMNS];
  Number of_y[COLUMNS];
  Index starts[COLUMNS];
  UNROLL for (int c = 0; c < COLUMNS; ++c) {
    const Index column = min(j + c, as.columns - 1);
    of_x[c] = scaled(conjugate_if(element(y, ys, column), hermitian), alpha);
    of_y[c] = (kind & RANK_TWO) ? conjugate_if(scaled(element(x, xs, column), alpha), hermitian)
                                : (Number)0;
    starts[c] = column_start(as, column);
  }
  // The rows that all the columns hold, short of a diagonal.
  const Index whole_top = j + COLUMNS - as.above;
  const Index whole_bottom = j + COLUMNS <= as.columns ? min(as.rows, j + as.below) : 0;
  for (int r = 0; r < RUNS; ++r) {
    const Index i = top + r * LANES;
    if (i >= bottom) {
      break;
    }
    if (i + LANES <= j - as.above) {
      continue;
    }
    const int count = lane_of(as.rows, i);
    const Run from_x = read_run(x, xs, i, count);
    const Run from_y = (kind & RANK_TWO) ? read_run(y, ys, i, count) : (Run)0;
    if (i >= whole_top && i + LANES <= whole_bottom) {
      // All loads come first: a compiler cannot know that the stores leave them alone.
      Run runs[COLUMNS];
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        runs[c] = load_run(a, starts[c] + i);
      }
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        const Run run = runs[c] + run_times(from_x, of_x[c]) + run_times(from_y, of_y[c]);
        store_run(run, a, starts[c] + i);
      }
      continue;
    }
    UNROLL_ON_GPU for (int c = 0; c < COLUMNS; ++c) {
      const int first = lane_of(j + c - as.above, i);
      const int end = j + c < as.columns ? min(count, lane_of(j + c + as.below + 1, i)) : 0;
      Run run = gather(a, starts[c] + i, 1, first, end);
      run += run_times(from_x, of_x[c]) + run_times(from_y, of_y[c]);
      run = with_real_lane(run, hermitian ? lane_of(j + c, i) : -1);
      scatter(run, a, starts[c] + i, 1, first, end);
    }
  }
}
