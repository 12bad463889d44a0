// The element-wise routines and the rank updates. A work-item takes VECS consecutive vectors.

#define SPAN (VECS * LANES)

// Uses Clang's prefetch, since PoCL ignores OpenCL's. It is harmless past the end of a buffer.
INLINE void prefetch_ahead(global const void* memory, int bytes, Index i) {
#if defined(__x86_64__) || defined(__aarch64__)
  __builtin_prefetch((const void*)((size_t)memory + i * PARTS * bytes + 2048));
#endif
}

// How many vectors from element i on can take a CPU's fast loop, which checks no bounds or strides.
INLINE int fast_vecs(Index n, Index i, bool are_plain) {
  return GROUP == 1 && are_plain ? clamp((n - i) / LANES, (Index)0, (Index)VECS) : 0;
}

INLINE bool is_plain(Vector v) {
  return v.step == 1 && !(PARTS == 2 && v.conjugate);
}

// The bits of `terms`, which say what operands `update` reads.
#define HAS_X 1
#define HAS_Y 2
#define HAS_Z 4

INLINE Vec updated(int terms, Scalar alpha, Vec x, Vec y, Scalar beta, Vec z) {
  Vec result = (terms & HAS_Y) ? vec_times_vec(x, y) : x;
  // Skip the multiplication by 1, so that a copy keeps subnormals that the device would flush.
  if (alpha.x != 1 || alpha.y != 0) {
    result = scaled_vec(result, alpha);
  }
  if (terms & HAS_Z) {
    result = (terms & HAS_X) ? result + scaled_vec(z, beta) : scaled_vec(z, beta);
  }
  return result;
}

INLINE Vec stream_vec(bool is_wanted, global const void* memory, int bytes, Index i) {
  if (!is_wanted) {
    return 0;
  }
  prefetch_ahead(memory, bytes, i);
  return load_factor_vec(memory, bytes, i);
}

// z = alpha x y + beta z, without the operands that `terms` leaves out. A batch has either
// `entries` or constant distances. A matrix is copied as a batch of its columns.
KERNEL update(Index n, int terms, Scalar alpha, global const APart* x, Vector first_xs,
              global const BPart* y, Vector ys, Scalar beta, global Part* z, Vector first_zs,
              Index batches, Index x_distance, Index z_distance, global const BatchEntry* entries) {
  // Modify copies of the arguments: on PoCL, the work-items of a group share a struct argument.
  Vector xs = first_xs;
  Vector zs = first_zs;
  Index item = get_global_id(0);
  if (batches > 1 || entries != 0) {
    const Index items = (n + SPAN - 1) / SPAN;
    const Index batch = item / items;
    if (batch >= batches) {
      return;
    }
    item -= batch * items;
    xs.first += batch * x_distance;
    zs.first += batch * z_distance;
    if (entries != 0) {
      xs.first += entries[batch].offsets[0];
      zs.first += entries[batch].offsets[1];
      alpha = entries[batch].alpha;
      if (is_zero(alpha)) {
        return;
      }
    }
  }
  const int fast = fast_vecs(n, item * SPAN, is_plain(xs) && is_plain(ys) && is_plain(zs));
  for (Index i = item * SPAN; i < item * SPAN + fast * LANES; i += LANES) {
    const Vec from_x = stream_vec(terms & HAS_X, x, A_BYTES, xs.first + i);
    const Vec from_y = stream_vec(terms & HAS_Y, y, B_BYTES, ys.first + i);
    const Vec from_z = (terms & HAS_Z) ? load_vec(z, zs.first + i) : (Vec)0;
    prefetch_ahead(z, PART_BYTES, zs.first + i);
    store_vec(updated(terms, alpha, from_x, from_y, beta, from_z), z, zs.first + i);
  }
  for (int r = fast; r < VECS; ++r) {
    const Index i = item * SPAN + r * LANES;
    if (i >= n) {
      break;
    }
    const int count = lane_of(n, i);
    const Vec from_x = (terms & HAS_X) ? read_factor_vec(x, A_BYTES, xs, i, count) : (Vec)0;
    const Vec from_y = (terms & HAS_Y) ? read_factor_vec(y, B_BYTES, ys, i, count) : (Vec)0;
    const Vec from_z = (terms & HAS_Z) ? read_vec(z, zs, i, count) : (Vec)0;
    write_vec(updated(terms, alpha, from_x, from_y, beta, from_z), z, zs, i, count);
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
  const int fast = fast_vecs(n, begin, is_plain(xs) && is_plain(ys));
  for (Index i = begin; i < begin + fast * LANES; i += LANES) {
    const Vec a = stream_vec(true, x, PART_BYTES, xs.first + i);
    const Vec b = stream_vec(true, y, PART_BYTES, ys.first + i);
    store_vec(swaps ? b : h11 * a + h12 * b, x, xs.first + i);
    store_vec(swaps ? a : h21 * a + h22 * b, y, ys.first + i);
  }
  for (int r = fast; r < VECS; ++r) {
    const Index i = begin + r * LANES;
    if (i >= n) {
      break;
    }
    const int count = lane_of(n, i);
    const Vec a = read_vec(x, xs, i, count);
    const Vec b = read_vec(y, ys, i, count);
    write_vec(swaps ? b : h11 * a + h12 * b, x, xs, i, count);
    write_vec(swaps ? a : h21 * a + h22 * b, y, ys, i, count);
  }
}

// The bits of `kind`. With neither, update_rank adds alpha x y^T to a.
#define RANK_TWO 1
#define HERMITIAN_UPDATE 2

// A work-item updates the same rows of COLUMNS columns.
KERNEL update_rank(int kind, Scalar alpha, global const Part* x, Vector xs, global const Part* y,
                   Vector ys, global Part* a, Matrix as) {
  const Index items = (as.rows + SPAN - 1) / SPAN;
  const Index j = get_global_id(0) / items * COLUMNS;
  const Index top = (get_global_id(0) - j / COLUMNS * items) * SPAN;
  const Index bottom = min(min(as.rows, top + SPAN), j + COLUMNS + as.below);
  if (j >= as.columns || top >= bottom || top + SPAN <= j - as.above) {
    return;
  }
  const bool hermitian = kind & HERMITIAN_UPDATE;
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
  // The rows in [whole_top, whole_bottom) are stored in all these columns, and are off the
  // diagonal.
  const Index whole_top = j + COLUMNS - as.above;
  const Index whole_bottom = j + COLUMNS <= as.columns ? min(as.rows, j + as.below) : 0;
  for (int r = 0; r < VECS; ++r) {
    const Index i = top + r * LANES;
    if (i >= bottom) {
      break;
    }
    if (i + LANES <= j - as.above) {
      continue;
    }
    const int count = lane_of(as.rows, i);
    const Vec from_x = read_vec(x, xs, i, count);
    const Vec from_y = (kind & RANK_TWO) ? read_vec(y, ys, i, count) : (Vec)0;
    if (i >= whole_top && i + LANES <= whole_bottom) {
      // All loads come before the stores, since the compiler cannot know that they do not alias.
      Vec vecs[COLUMNS];
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        vecs[c] = load_vec(a, starts[c] + i);
      }
      UNROLL for (int c = 0; c < COLUMNS; ++c) {
        const Vec vec = vecs[c] + vec_times(from_x, of_x[c]) + vec_times(from_y, of_y[c]);
        store_vec(vec, a, starts[c] + i);
      }
      continue;
    }
    UNROLL_ON_GPU for (int c = 0; c < COLUMNS; ++c) {
      const int first = lane_of(j + c - as.above, i);
      const int end = j + c < as.columns ? min(count, lane_of(j + c + as.below + 1, i)) : 0;
      Vec vec = gather(a, starts[c] + i, 1, first, end);
      vec += vec_times(from_x, of_x[c]) + vec_times(from_y, of_y[c]);
      vec = with_real_lane(vec, hermitian ? lane_of(j + c, i) : -1);
      scatter(vec, a, starts[c] + i, 1, first, end);
    }
  }
}
