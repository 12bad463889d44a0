// Triangular solves by substitution, for the diagonal blocks at the leaves of the host's recursion.
// The host defines STEP, LEAF and VECS, which set how much local memory the kernels take.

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

// b = alpha inverse(a) b, for at most LEAF unknowns, on a GPU. A group takes VECS * LANES columns
// of b.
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
  // Column by column. The work-item that completes the next unknown also divides it by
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
  for (int e = LOCAL_ID; e < LEAF * VECS; e += GROUP) {
    const int row = e % LEAF;
    const Index j = left + e / LEAF * LANES;
    if (row < size) {
      const Vector line = {bs.first + row * bs.row_step, bs.column_step, 0};
      write_vec(rhs[row][e / LEAF], b, line, j, lane_of(columns, j));
    }
  }
}
