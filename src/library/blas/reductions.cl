// Sums, norms and searches. Each reads its operands once, VECS vectors at a time. A group reduces
// `span` elements to a Partial; if there are several groups, merge_partials combines those. The
// order of every addition is fixed by the sizes, so a call gives the same bits each time.

#define KIND_SUM 0
#define KIND_REAL_SUM 1
#define KIND_NORM 2
#define KIND_INDEX_32 3
#define KIND_INDEX_64 4

#define BLOCK (VECS * GROUP * LANES)

// A partial result: a sum's parts, a norm's three sums of squares, or the best key and its index.
typedef struct {
  Real values[4];
  Index index;
} Partial;
STATIC_ASSERT(Partial_fits_max_partial_bytes, sizeof(Partial) <= 40);

#define NO_INDEX INDEX_MAX

// Blue's algorithm: numbers beyond these limits are scaled before they are squared.
#if PART_BYTES == 8
#define SMALL 0x1p-484
#define BIG 0x1p470
#define ENLARGE 0x1p600
#define SHRINK 0x1p-600
#else
#define SMALL 0x1p-50f
#define BIG 0x1p40f
#define ENLARGE 0x1p90f
#define SHRINK 0x1p-90f
#endif

INLINE Partial partial_of(Real a, Real b, Real c, Index index) {
  const Partial partial = {{a, b, c, 0}, index};
  return partial;
}

INLINE Partial empty_partial(int kind) {
  return partial_of(kind >= KIND_INDEX_32 ? -INFINITY : 0, 0, 0, NO_INDEX);
}

INLINE Partial merge(int kind, Partial a, Partial b) {
  if (kind < KIND_INDEX_32) {
    return partial_of(a.values[0] + b.values[0], a.values[1] + b.values[1],
                      a.values[2] + b.values[2], NO_INDEX);
  }
  const bool b_wins =
      b.values[0] > a.values[0] || (b.values[0] == a.values[0] && b.index < a.index);
  return partial_of(b_wins ? b.values[0] : a.values[0], 0, 0, b_wins ? b.index : a.index);
}

// Combines Blue's three sums, at the scale of the largest one that is not zero.
INLINE Real norm_from(Real small, Real medium, Real big) {
  if (big != 0) {
    return sqrt(big + medium * SHRINK * SHRINK) * ENLARGE;
  }
  if (medium != 0) {
    return sqrt(medium + small * SHRINK * SHRINK);
  }
  return sqrt(small) * SHRINK;
}

INLINE void write_result(int kind, Partial partial, global Part* result, Index at) {
  const Index index = partial.index == NO_INDEX ? 0 : partial.index;
  if (kind == KIND_SUM) {
    store(NUMBER((Scalar)(partial.values[0], partial.values[1])), result, at);
  } else if (kind == KIND_REAL_SUM) {
    store_real(partial.values[0] + partial.values[1], result, at);
  } else if (kind == KIND_NORM) {
    store_real(norm_from(partial.values[0], partial.values[1], partial.values[2]), result, at);
  } else if (kind == KIND_INDEX_32) {
    ((global uint*)result)[at] = (uint)index;
  } else {
#if INDEX_BITS == 64
    ((global ulong*)result)[at] = index;
#elif defined(__ENDIAN_LITTLE__)
    vstore2((uint2)(index, 0), at, (global uint*)result);
#else
    vstore2((uint2)(0, index), at, (global uint*)result);
#endif
  }
}

INLINE void reduce_group(int kind, Partial partial, local Partial* shared, global Partial* partials,
                         global Part* result, Index at) {
#if GROUP > 1
  shared[LOCAL_ID] = partial;
  for (int half_group = GROUP / 2; half_group > 0; half_group /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LOCAL_ID < half_group) {
      partial = merge(kind, partial, shared[LOCAL_ID + half_group]);
      shared[LOCAL_ID] = partial;
    }
  }
#endif
  if (LOCAL_ID == 0 && get_num_groups(0) > 1) {
    partials[get_group_id(0)] = partial;
  } else if (LOCAL_ID == 0) {
    write_result(kind, partial, result, at);
  }
}

// Loads this work-item's vectors of the block at i. Elements beyond `end` become zeros.
INLINE void read_block(Vec* vecs, global const Part* x, Vector xs, Index i, Index end) {
  if (is_contiguous(xs) && i + BLOCK <= end) {
    UNROLL for (int r = 0; r < VECS; ++r) {
      vecs[r] = load_vec(x, xs.first + i + (r * GROUP + LOCAL_ID) * LANES);
    }
    return;
  }
  UNROLL for (int r = 0; r < VECS; ++r) {
    const Index at = i + (r * GROUP + LOCAL_ID) * LANES;
    vecs[r] = gather(x, xs.first + at * xs.step, xs.step, 0, lane_of(end, at));
  }
}

#define FOR_EACH_BLOCK(i, end)                                   \
  const Index end = min(n, ((Index)get_group_id(0) + 1) * span); \
  for (Index i = get_group_id(0) * span; i < end; i += BLOCK)

INLINE Real sum_of_reals(Vec vec) {
#if PARTS == 2
  const Number sum = sum_of_lanes(vec);
  return sum.x + sum.y;
#else
  return sum_of_lanes(vec);
#endif
}

// The sum of x, of x y if there is a y, or of the magnitudes of x's parts for KIND_REAL_SUM.
KERNEL reduce_sum(int kind, Index n, Index span, global const Part* x, Vector xs,
                  global Partial* partials, global Part* result, Index at, global const Part* y,
                  Vector ys) {
  local Partial shared[GROUP];
  Vec sums[VECS];
  UNROLL for (int r = 0; r < VECS; ++r) {
    sums[r] = 0;
  }
  FOR_EACH_BLOCK(i, end) {
    Vec from_x[VECS];
    read_block(from_x, x, xs, i, end);
    if (y != 0) {
      Vec from_y[VECS];
      read_block(from_y, y, ys, i, end);
      UNROLL for (int r = 0; r < VECS; ++r) {
        sums[r] +=
            vec_times_vec(from_x[r], conjugate_vec_if(from_y[r], xs.conjugate != ys.conjugate));
      }
    } else {
      UNROLL for (int r = 0; r < VECS; ++r) {
        sums[r] += kind == KIND_REAL_SUM ? fabs(from_x[r]) : from_x[r];
      }
    }
  }
  UNROLL for (int r = 1; r < VECS; ++r) {
    sums[0] += sums[r];
  }
  const Number sum = conjugate_if(sum_of_lanes(sums[0]), kind == KIND_SUM && xs.conjugate);
#if PARTS == 2
  reduce_group(kind, partial_of(sum.x, sum.y, 0, NO_INDEX), shared, partials, result, at);
#else
  reduce_group(kind, partial_of(sum, 0, 0, NO_INDEX), shared, partials, result, at);
#endif
}

KERNEL reduce_squares(int kind, Index n, Index span, global const Part* x, Vector xs,
                      global Partial* partials, global Part* result, Index at) {
  local Partial shared[GROUP];
  Vec small = 0;
  Vec medium = 0;
  Vec big = 0;
  FOR_EACH_BLOCK(i, end) {
    Vec vecs[VECS];
    read_block(vecs, x, xs, i, end);
    UNROLL for (int r = 0; r < VECS; ++r) {
      const Vec size = fabs(vecs[r]);
      const Mask is_small = size < SMALL;
      const Mask is_big = size > BIG;
      const Vec enlarged = select((Vec)0, size, is_small) * ENLARGE;
      const Vec shrunk = select((Vec)0, size, is_big) * SHRINK;
      const Vec plain = select(size, (Vec)0, is_small | is_big);
      small += enlarged * enlarged;
      medium += plain * plain;
      big += shrunk * shrunk;
    }
  }
  const Partial partial =
      partial_of(sum_of_reals(small), sum_of_reals(medium), sum_of_reals(big), NO_INDEX);
  reduce_group(kind, partial, shared, partials, result, at);
}

// The keys by which a search compares elements; the largest wins. Both parts of a lane get its key.
INLINE Vec keys_of(Vec vec, bool by_magnitude, Real sign) {
  Vec keys = by_magnitude ? fabs(vec) : vec;
#if PARTS == 2
  keys.even = by_magnitude ? keys.even + keys.odd : keys.even;
  keys.odd = keys.even;
#endif
  return keys * sign;
}

// Each lane keeps its own best key, and the number of the vector in which it was found.
KERNEL search(int kind, Index n, Index span, global const Part* x, Vector xs,
              global Partial* partials, global Part* result, Index at, int by_magnitude,
              int for_largest) {
  local Partial shared[GROUP];
  Vec best = -INFINITY;
  Mask found = -1;
  int number = 0;
  FOR_EACH_BLOCK(i, end) {
    Vec vecs[VECS];
    read_block(vecs, x, xs, i, end);
    UNROLL for (int r = 0; r < VECS; ++r) {
      const Vec keys = keys_of(vecs[r], by_magnitude, for_largest ? 1 : -1);
      Mask better = (keys > best) | ((keys == best) & (found < 0));
      if (i + BLOCK > end) {
        better &= COMPONENT_IDS < (Mask)(lane_of(end, i + (r * GROUP + LOCAL_ID) * LANES) * PARTS);
      }
      best = select(best, keys, better);
      found = select(found, (Mask)(number++), better);
    }
  }
  const Lanes keys = {best};
  const union {
    Mask mask;
    MASK_INT numbers[WIDTH];
  } vecs = {found};
  Partial partial = empty_partial(kind);
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    const int vec = vecs.numbers[lane * PARTS];
    const Index index = get_group_id(0) * span + ((Index)vec * GROUP + LOCAL_ID) * LANES + lane;
    // A lane that found nothing gets NaN, which loses every comparison.
    partial =
        merge(kind, partial, partial_of(vec < 0 ? NAN : keys.reals[lane * PARTS], 0, 0, index));
  }
  reduce_group(kind, partial, shared, partials, result, at);
}

KERNEL merge_partials(int kind, int count, global Partial* partials, global Part* result,
                      Index at) {
  local Partial shared[GROUP];
  Partial partial = empty_partial(kind);
  for (int i = LOCAL_ID; i < count; i += GROUP) {
    partial = merge(kind, partial, partials[i]);
  }
  reduce_group(kind, partial, shared, partials, result, at);
}
