// Sums, norms and searches. Each reads its vectors once, RUNS runs at a time. A group tallies its
// span of them; if there are several groups, a second kernel tallies their tallies. The order of
// every addition is fixed by the sizes, so a call gives the same bits each time.

#define KIND_SUM 0
#define KIND_REAL_SUM 1
#define KIND_NORM 2
#define KIND_INDEX_32 3
#define KIND_INDEX_64 4

#define BLOCK (RUNS * GROUP * LANES)

// A sum's parts, a norm's three sums of squares, or the best key so far and its index.
typedef struct {
  Real values[4];
  Index index;
} Tally;

#define NO_INDEX LARGEST_INDEX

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

INLINE Tally tally_of(Real a, Real b, Real c, Index index) {
  const Tally tally = {{a, b, c, 0}, index};
  return tally;
}

INLINE Tally empty_tally(int kind) {
  return tally_of(kind >= KIND_INDEX_32 ? -INFINITY : 0, 0, 0, NO_INDEX);
}

INLINE Tally merge(int kind, Tally a, Tally b) {
  if (kind < KIND_INDEX_32) {
    return tally_of(a.values[0] + b.values[0], a.values[1] + b.values[1],
                    a.values[2] + b.values[2], NO_INDEX);
  }
  const bool b_wins =
      b.values[0] > a.values[0] || (b.values[0] == a.values[0] && b.index < a.index);
  return tally_of(b_wins ? b.values[0] : a.values[0], 0, 0, b_wins ? b.index : a.index);
}

// Where a sum of larger numbers exists, the smaller ones are brought to its scale.
INLINE Real norm_from(Real small, Real medium, Real big) {
  if (big != 0) {
    return sqrt(big + medium * SHRINK * SHRINK) * ENLARGE;
  }
  if (medium != 0) {
    return sqrt(medium + small * SHRINK * SHRINK);
  }
  return sqrt(small) * SHRINK;
}

INLINE void deliver(int kind, Tally tally, global Part* result, Index at) {
  const Index index = tally.index == NO_INDEX ? 0 : tally.index;
  if (kind == KIND_SUM) {
    store(NUMBER((Scalar)(tally.values[0], tally.values[1])), result, at);
  } else if (kind == KIND_REAL_SUM) {
    store_real(tally.values[0] + tally.values[1], result, at);
  } else if (kind == KIND_NORM) {
    store_real(norm_from(tally.values[0], tally.values[1], tally.values[2]), result, at);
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

INLINE void conclude(int kind, Tally tally, local Tally* shared, global Tally* partials,
                     global Part* result, Index at) {
#if GROUP > 1
  shared[ITEM] = tally;
  for (int half_group = GROUP / 2; half_group > 0; half_group /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < half_group) {
      tally = merge(kind, tally, shared[ITEM + half_group]);
      shared[ITEM] = tally;
    }
  }
#endif
  if (ITEM == 0 && get_num_groups(0) > 1) {
    partials[get_group_id(0)] = tally;
  } else if (ITEM == 0) {
    deliver(kind, tally, result, at);
  }
}

// This work-item's runs of the block at i; zeros beyond `end`.
INLINE void read_block(Run* runs, global const Part* x, Vector xs, Index i, Index end) {
  if (is_contiguous(xs) && i + BLOCK <= end) {
    UNROLL for (int r = 0; r < RUNS; ++r) {
      runs[r] = load_run(x, xs.first + i + (r * GROUP + ITEM) * LANES);
    }
    return;
  }
  UNROLL for (int r = 0; r < RUNS; ++r) {
    const Index at = i + (r * GROUP + ITEM) * LANES;
    runs[r] = gather(x, xs.first + at * xs.step, xs.step, 0, lane_of(end, at));
  }
}

#define FOR_EACH_BLOCK(i, end)                                 \
  const Index end = min(n, ((Index)get_group_id(0) + 1) * span); \
  for (Index i = get_group_id(0) * span; i < end; i += BLOCK)

INLINE Real sum_of_reals(Run run) {
#if PARTS == 2
  const Number sum = sum_of_lanes(run);
  return sum.x + sum.y;
#else
  return sum_of_lanes(run);
#endif
}

// The sum of x, of x y if there is a y, or of the magnitudes of x's parts for KIND_REAL_SUM.
KERNEL add_up(int kind, Index n, Index span, global const Part* x, Vector xs,
              global Tally* partials, global Part* result, Index at, global const Part* y,
              Vector ys) {
  local Tally shared[GROUP];
  Run sums[RUNS];
  UNROLL for (int r = 0; r < RUNS; ++r) {
    sums[r] = 0;
  }
  FOR_EACH_BLOCK(i, end) {
    Run from_x[RUNS];
    read_block(from_x, x, xs, i, end);
    if (y != 0) {
      Run from_y[RUNS];
      read_block(from_y, y, ys, i, end);
      UNROLL for (int r = 0; r < RUNS; ++r) {
        sums[r] += run_times_run(from_x[r],
                                 conjugate_run_if(from_y[r], xs.conjugate != ys.conjugate));
      }
    } else {
      UNROLL for (int r = 0; r < RUNS; ++r) {
        sums[r] += kind == KIND_REAL_SUM ? fabs(from_x[r]) : from_x[r];
      }
    }
  }
  UNROLL for (int r = 1; r < RUNS; ++r) {
    sums[0] += sums[r];
  }
  const Number sum = conjugate_if(sum_of_lanes(sums[0]), kind == KIND_SUM && xs.conjugate);
#if PARTS == 2
  conclude(kind, tally_of(sum.x, sum.y, 0, NO_INDEX), shared, partials, result, at);
#else
  conclude(kind, tally_of(sum, 0, 0, NO_INDEX), shared, partials, result, at);
#endif
}

KERNEL add_squares(int kind, Index n, Index span, global const Part* x, Vector xs,
                   global Tally* partials, global Part* result, Index at) {
  local Tally shared[GROUP];
  Run small = 0;
  Run medium = 0;
  Run big = 0;
  FOR_EACH_BLOCK(i, end) {
    Run runs[RUNS];
    read_block(runs, x, xs, i, end);
    UNROLL for (int r = 0; r < RUNS; ++r) {
      const Run size = fabs(runs[r]);
      const Mask is_small = size < SMALL;
      const Mask is_big = size > BIG;
      const Run enlarged = select((Run)0, size, is_small) * ENLARGE;
      const Run shrunk = select((Run)0, size, is_big) * SHRINK;
      const Run plain = select(size, (Run)0, is_small | is_big);
      small += enlarged * enlarged;
      medium += plain * plain;
      big += shrunk * shrunk;
    }
  }
  const Tally tally =
      tally_of(sum_of_reals(small), sum_of_reals(medium), sum_of_reals(big), NO_INDEX);
  conclude(kind, tally, shared, partials, result, at);
}

// Both parts of a lane get its key. The largest key wins.
INLINE Run keys_of(Run run, bool by_magnitude, Real sign) {
  Run keys = by_magnitude ? fabs(run) : run;
#if PARTS == 2
  keys.even = by_magnitude ? keys.even + keys.odd : keys.even;
  keys.odd = keys.even;
#endif
  return keys * sign;
}

// Each lane keeps its own best, and the number of the run where it was.
KERNEL search(int kind, Index n, Index span, global const Part* x, Vector xs,
              global Tally* partials, global Part* result, Index at, int by_magnitude,
              int for_largest) {
  local Tally shared[GROUP];
  Run best = -INFINITY;
  Mask found = -1;
  int number = 0;
  FOR_EACH_BLOCK(i, end) {
    Run runs[RUNS];
    read_block(runs, x, xs, i, end);
    UNROLL for (int r = 0; r < RUNS; ++r) {
      const Run keys = keys_of(runs[r], by_magnitude, for_largest ? 1 : -1);
      Mask better = (keys > best) | ((keys == best) & (found < 0));
      if (i + BLOCK > end) {
        better &= PLACES < (Mask)(lane_of(end, i + (r * GROUP + ITEM) * LANES) * PARTS);
      }
      best = select(best, keys, better);
      found = select(found, (Mask)(number++), better);
    }
  }
  const Lanes keys = {best};
  const union {
    Mask mask;
    WHOLE numbers[WIDTH];
  } runs = {found};
  Tally tally = empty_tally(kind);
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    const int run = runs.numbers[lane * PARTS];
    const Index index = get_group_id(0) * span + ((Index)run * GROUP + ITEM) * LANES + lane;
    // A NaN never wins.
    tally = merge(kind, tally, tally_of(run < 0 ? NAN : keys.reals[lane * PARTS], 0, 0, index));
  }
  conclude(kind, tally, shared, partials, result, at);
}

KERNEL merge_partials(int kind, int count, global Tally* partials, global Part* result, Index at) {
  local Tally shared[GROUP];
  Tally tally = empty_tally(kind);
  for (int i = ITEM; i < count; i += GROUP) {
    tally = merge(kind, tally, partials[i]);
  }
  conclude(kind, tally, shared, partials, result, at);
}
