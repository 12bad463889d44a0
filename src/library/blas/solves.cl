// Triangular solves by substitution, for the diagonal blocks at the leaves of the host's recursion.
// Unknowns are numbered in the order in which they are solved, so every triangle is a lower one.
// The host defines STEP, LEAF and VECS, which set how much local memory the kernels take.

#if PARTS == 2
// Complex division uses Smith's method. The operands are first scaled away from both ends of the
// range, so that no intermediate result overflows or underflows.
INLINE Real safe_scale(Number z) {
  const Real size = fmax(fabs(z.x), fabs(z.y));
  return size > REAL_MAX / 4 ? (Real)0.25f : (size < (Real)0x1p-60f ? (Real)0x1p60f : (Real)1);
}

INLINE Number quotient(Number dividend, Number divisor) {
  const Real dividend_scale = safe_scale(dividend);
  const Real divisor_scale = safe_scale(divisor);
  dividend *= dividend_scale;
  divisor *= divisor_scale;
  if (fabs(divisor.y) > fabs(divisor.x)) {
    dividend = (Number)(dividend.y, -dividend.x);
    divisor = (Number)(divisor.y, -divisor.x);
  }
  const Real ratio = divisor.y / divisor.x;
  const Number numerator =
      ratio == 0 ? dividend : dividend + (Number)(dividend.y, -dividend.x) * ratio;
  return numerator / (divisor.x + divisor.y * ratio) * (divisor_scale / dividend_scale);
}

INLINE Vec vec_quotient(Vec dividend, Number divisor) {
  Lanes all = {dividend};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    all.lanes[lane] = quotient(all.lanes[lane], divisor);
  }
  return all.vec;
}
#else
#define quotient(dividend, divisor) ((dividend) / (divisor))
#define vec_quotient(dividend, divisor) ((dividend) / (divisor))
#endif

typedef struct {
  Index bandwidth;  // the number of diagonals beside the main one
  Index transposed;
  Index backwards;
  Index conjugate;
  Index unit;
} System;
ASSERT_INDEX_COUNT(System, 5);

INLINE Number coefficient(global const Part* a, Matrix as, System system, Index row, Index column) {
  const Index i = system.backwards ? as.rows - 1 - row : row;
  const Index j = system.backwards ? as.rows - 1 - column : column;
  const Index at = system.transposed ? column_start(as, i) + j : column_start(as, j) + i;
  return conjugate_if(load(a, at), system.conjugate);
}

// One group solves for one vector, STEP unknowns at a time in local memory.
KERNEL solve_vector(global const Part* a, Matrix as, System system, global Part* x, Vector xs) {
  local Number block[STEP][STEP + 1];
  local Number rhs[STEP];
  local Number solved[STEP];
  const Index n = as.rows;
  const int block_bandwidth = min(system.bandwidth, (Index)STEP);
  for (Index base = 0; base < n; base += STEP) {
    const int size = min(n - base, (Index)STEP);
    _Pragma("unroll 4") for (int e = LOCAL_ID; e < STEP * STEP; e += GROUP) {
      const int row = system.transposed ? e / STEP : e % STEP;
      const int column = system.transposed ? e % STEP : e / STEP;
      if (row < size && row - column >= system.unit && row - column <= block_bandwidth) {
        block[column][row] = coefficient(a, as, system, base + row, base + column);
      }
    }
    for (int row = LOCAL_ID; row < size; row += GROUP) {
      rhs[row] = element(x, xs, base + row);
    }
    for (int l = 0; l < size; ++l) {
      BARRIER(CLK_LOCAL_MEM_FENCE);
      for (int row = l + LOCAL_ID; row < min(size, l + block_bandwidth + 1); row += GROUP) {
        // On a GPU each row divides for itself, which saves a barrier.
        const Number unknown = GROUP == 1 && row > l ? solved[l]
                               : system.unit         ? rhs[l]
                                                     : quotient(rhs[l], block[l][l]);
        if (row == l) {
          solved[l] = unknown;
        } else {
          rhs[row] -= times(block[l][row], unknown);
        }
      }
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
    for (Index row = base + LOCAL_ID; row < min(n, base + size + system.bandwidth); row += GROUP) {
      Number value;
      if (row < base + size) {
        value = solved[row - base];
      } else {
        value = element(x, xs, row);
        _Pragma("unroll 16") for (int l = max((Index)0, row - system.bandwidth - base); l < STEP;
                                  ++l) {
          value -= times(coefficient(a, as, system, row, base + l), solved[l]);
        }
      }
      store(value, x, xs.first + row * xs.step);
    }
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// b = alpha inverse(a) b, for at most LEAF unknowns. A group takes VECS * LANES columns of b.
KERNEL solve_matrix(int size, Index columns, int unit, global const Part* a, Dense as, Scalar alpha,
                    global Part* b, Dense bs) {
  local Number block[LEAF][LEAF + 1];
  local Vec rhs[LEAF][VECS];
  const Index left = get_group_id(0) * (VECS * LANES);
  const bool by_rows = abs(as.column_step) == 1;
  _Pragma("unroll 8") for (int e = LOCAL_ID; e < LEAF * LEAF; e += GROUP) {
    const int row = by_rows ? e / LEAF : e % LEAF;
    const int column = by_rows ? e % LEAF : e / LEAF;
    if (row < size && row - column >= unit) {
      block[column][row] = dense_element(a, as, row, column);
    }
  }
  for (int e = LOCAL_ID; e < LEAF * VECS; e += GROUP) {
    const int row = e % LEAF;
    const Index j = left + e / LEAF * LANES;
    if (row < size) {
      const Vector line = {bs.first + row * bs.row_step, bs.column_step, 0};
      rhs[row][e / LEAF] = scaled_vec(read_vec(b, line, j, lane_of(columns, j)), alpha);
    }
  }
#if GROUP == 1
  // A CPU goes row by row, and keeps the row in registers.
  for (int row = 0; row < size; ++row) {
    Vec values[VECS];
    UNROLL for (int r = 0; r < VECS; ++r) {
      values[r] = rhs[row][r];
    }
    for (int l = 0; l < row; ++l) {
      UNROLL for (int r = 0; r < VECS; ++r) {
        values[r] -= vec_times(rhs[l][r], block[l][row]);
      }
    }
    UNROLL for (int r = 0; r < VECS; ++r) {
      rhs[row][r] = values[r];
    }
    for (int r = 0; r < VECS && !unit; ++r) {
      rhs[row][r] = vec_quotient(rhs[row][r], block[row][row]);
    }
  }
#else
  // A GPU goes column by column. The work-item that completes the next unknown also divides it by
  // the diagonal, which saves a barrier.
  for (int l = -1; l < size - 1; ++l) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int e = LOCAL_ID; e < size * VECS; e += GROUP) {
      const int row = e / VECS;
      if (row > l) {
        Vec value = rhs[row][e % VECS];
        if (l >= 0) {
          value -= vec_times(rhs[l][e % VECS], block[l][row]);
        }
        if (row == l + 1 && !unit) {
          value = vec_quotient(value, block[row][row]);
        }
        rhs[row][e % VECS] = value;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int e = LOCAL_ID; e < LEAF * VECS; e += GROUP) {
    const int row = e % LEAF;
    const Index j = left + e / LEAF * LANES;
    if (row < size) {
      const Vector line = {bs.first + row * bs.row_step, bs.column_step, 0};
      write_vec(rhs[row][e / LEAF], b, line, j, lane_of(columns, j));
    }
  }
}
