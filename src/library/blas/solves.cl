// Triangular solves by substitution, for the diagonal blocks that the host's recursion leaves.
// Unknowns are numbered in the order in which they are found, so every triangle is a lower one.
// The host defines STEP, LEAF and RUNS, which set how much local memory the kernels take.

#if PARTS == 2
// Smith's method, on numbers moved away from both ends of the range so that nothing in between
// overflows or underflows.
INLINE Real safe_scale(Number z) {
  const Real size = fmax(fabs(z.x), fabs(z.y));
  return size > LARGEST / 4 ? (Real)0.25f : (size < (Real)0x1p-60f ? (Real)0x1p60f : (Real)1);
}

INLINE Number quotient(Number above, Number below) {
  const Real above_scale = safe_scale(above);
  const Real below_scale = safe_scale(below);
  above *= above_scale;
  below *= below_scale;
  if (fabs(below.y) > fabs(below.x)) {
    above = (Number)(above.y, -above.x);
    below = (Number)(below.y, -below.x);
  }
  const Real ratio = below.y / below.x;
  const Number turned = ratio == 0 ? above : above + (Number)(above.y, -above.x) * ratio;
  return turned / (below.x + below.y * ratio) * (below_scale / above_scale);
}

INLINE Run run_quotient(Run above, Number below) {
  Lanes all = {above};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    all.lanes[lane] = quotient(all.lanes[lane], below);
  }
  return all.run;
}
#else
#define quotient(above, below) ((above) / (below))
#define run_quotient(above, below) ((above) / (below))
#endif

typedef struct {
  Index reach;  // how many unknowns each one enters
  Index transposed;
  Index backwards;
  Index conjugate;
  Index unit;
} System;

INLINE Number coefficient(global const Part* a, Matrix as, System system, Index row, Index column) {
  const Index i = system.backwards ? as.rows - 1 - row : row;
  const Index j = system.backwards ? as.rows - 1 - column : column;
  const Index at = system.transposed ? column_start(as, i) + j : column_start(as, j) + i;
  return conjugate_if(load(a, at), system.conjugate);
}

// One group solves for one vector, STEP unknowns at a time in local memory.
KERNEL solve_vector(global const Part* a, Matrix as, System system, global Part* x, Vector xs) {
  local Number block[STEP][STEP + 1];
  local Number rest[STEP];
  local Number found[STEP];
  const Index n = as.rows;
  const int near = min(system.reach, (Index)STEP);
  for (Index base = 0; base < n; base += STEP) {
    const int size = min(n - base, (Index)STEP);
    _Pragma("unroll 4") for (int e = ITEM; e < STEP * STEP; e += GROUP) {
      const int row = system.transposed ? e / STEP : e % STEP;
      const int column = system.transposed ? e % STEP : e / STEP;
      if (row < size && row - column >= system.unit && row - column <= near) {
        block[column][row] = coefficient(a, as, system, base + row, base + column);
      }
    }
    for (int row = ITEM; row < size; row += GROUP) {
      rest[row] = element(x, xs, base + row);
    }
    for (int l = 0; l < size; ++l) {
      BARRIER(CLK_LOCAL_MEM_FENCE);
      for (int row = l + ITEM; row < min(size, l + near + 1); row += GROUP) {
        // On a GPU each row divides for itself, which saves a barrier.
        const Number unknown = GROUP == 1 && row > l ? found[l]
                               : system.unit         ? rest[l]
                                                     : quotient(rest[l], block[l][l]);
        if (row == l) {
          found[l] = unknown;
        } else {
          rest[row] -= times(block[l][row], unknown);
        }
      }
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
    for (Index row = base + ITEM; row < min(n, base + size + system.reach); row += GROUP) {
      Number value;
      if (row < base + size) {
        value = found[row - base];
      } else {
        value = element(x, xs, row);
        _Pragma("unroll 16") for (int l = max((Index)0, row - system.reach - base); l < STEP; ++l) {
          value -= times(coefficient(a, as, system, row, base + l), found[l]);
        }
      }
      store(value, x, xs.first + row * xs.step);
    }
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// b = alpha inverse(a) b, for at most LEAF unknowns. A group solves for RUNS runs of b's columns.
KERNEL solve_matrix(int size, Index columns, int unit, global const Part* a, Dense as, Scalar alpha,
                    global Part* b, Dense bs) {
  local Number block[LEAF][LEAF + 1];
  local Run rest[LEAF][RUNS];
  const Index left = get_group_id(0) * (RUNS * LANES);
  const bool by_rows = abs(as.column_step) == 1;
  _Pragma("unroll 8") for (int e = ITEM; e < LEAF * LEAF; e += GROUP) {
    const int row = by_rows ? e / LEAF : e % LEAF;
    const int column = by_rows ? e % LEAF : e / LEAF;
    if (row < size && row - column >= unit) {
      block[column][row] = dense_element(a, as, row, column);
    }
  }
  for (int e = ITEM; e < LEAF * RUNS; e += GROUP) {
    const int row = e % LEAF;
    const Index j = left + e / LEAF * LANES;
    if (row < size) {
      const Vector line = {bs.first + row * bs.row_step, bs.column_step, 0};
      rest[row][e / LEAF] = scaled_run(read_run(b, line, j, lane_of(columns, j)), alpha);
    }
  }
#if GROUP == 1
  // Row by row, with the row in registers.
  for (int row = 0; row < size; ++row) {
    Run values[RUNS];
    UNROLL for (int r = 0; r < RUNS; ++r) {
      values[r] = rest[row][r];
    }
    for (int l = 0; l < row; ++l) {
      UNROLL for (int r = 0; r < RUNS; ++r) {
        values[r] -= run_times(rest[l][r], block[l][row]);
      }
    }
    UNROLL for (int r = 0; r < RUNS; ++r) {
      rest[row][r] = values[r];
    }
    for (int r = 0; r < RUNS && !unit; ++r) {
      rest[row][r] = run_quotient(rest[row][r], block[row][row]);
    }
  }
#else
  // Column by column: whoever finishes the next unknown divides it at once.
  for (int l = -1; l < size - 1; ++l) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int e = ITEM; e < size * RUNS; e += GROUP) {
      const int row = e / RUNS;
      if (row > l) {
        Run value = rest[row][e % RUNS];
        if (l >= 0) {
          value -= run_times(rest[l][e % RUNS], block[l][row]);
        }
        if (row == l + 1 && !unit) {
          value = run_quotient(value, block[row][row]);
        }
        rest[row][e % RUNS] = value;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int e = ITEM; e < LEAF * RUNS; e += GROUP) {
    const int row = e % LEAF;
    const Index j = left + e / LEAF * LANES;
    if (row < size) {
      const Vector line = {bs.first + row * bs.row_step, bs.column_step, 0};
      write_run(rest[row][e / LEAF], b, line, j, lane_of(columns, j));
    }
  }
}
