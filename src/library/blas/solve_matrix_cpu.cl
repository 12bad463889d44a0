// The leaves of trsm on a CPU. One work-item keeps VECS vectors of b's columns in local memory, and
// solves for ROWS of their rows at a time in a register block, as GEMM does. The host defines those
// two and LEAF. ROWS divides LANES and LEAF.

INLINE Vec reversed_lanes(Vec vec) {
  const Lanes given = {vec};
  Lanes result;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    result.lanes[lane] = given.lanes[LANES - 1 - lane];
  }
  return result.vec;
}

// An upper triangle is read backwards, so its contiguous step is -1.
INLINE bool is_adjacent(Index step) {
  return step == 1 || step == -1;
}

// How many of the first rows can be moved in squares, which are transposed in registers.
INLINE int rows_in_squares(Dense d, int rows, int lanes) {
  return lanes == LANES && is_adjacent(d.row_step) ? rows / LANES * LANES : 0;
}

// The index of the first column of the square that begins at `top`, at its lowest address.
INLINE Index square_start(Dense d, int top) {
  return d.first + (d.row_step == 1 ? top : -top - (LANES - 1));
}

// The row of the square that has the i-th lowest addresses.
INLINE int row_in_square(Dense d, int top, int i) {
  return top + (d.row_step == 1 ? i : LANES - 1 - i);
}

// Copies the first `lanes` columns of a matrix to one vector for each row.
INLINE void read_rows(local Vec* target, global const Part* memory, Dense d, int rows, int lanes) {
  const int whole = rows_in_squares(d, rows, lanes);
  for (int top = 0; top < whole; top += LANES) {
    Vec square[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) {
      square[i] = load_vec(memory, square_start(d, top) + i * d.column_step);
    }
    transpose(square);
    UNROLL for (int i = 0; i < LANES; ++i) {
      target[row_in_square(d, top, i)] = conjugate_vec_if(square[i], d.conjugate);
    }
  }
  for (int row = whole; row < rows; ++row) {
    const Vector line = {d.first + row * d.row_step, d.column_step, d.conjugate};
    target[row] = lanes == LANES && line.step == -1
                      ? conjugate_vec_if(reversed_lanes(load_vec(memory, line.first - (LANES - 1))),
                                         d.conjugate)
                      : read_vec(memory, line, 0, lanes);
  }
}

INLINE void write_rows(local const Vec* source, global Part* memory, Dense d, int rows, int lanes) {
  const int whole = rows_in_squares(d, rows, lanes);
  for (int top = 0; top < whole; top += LANES) {
    Vec square[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) {
      square[i] = source[row_in_square(d, top, i)];
    }
    transpose(square);
    UNROLL for (int i = 0; i < LANES; ++i) {
      store_vec(square[i], memory, square_start(d, top) + i * d.column_step);
    }
  }
  for (int row = whole; row < rows; ++row) {
    const Vector line = {d.first + row * d.row_step, d.column_step, 0};
    write_vec(source[row], memory, line, 0, lanes);
  }
}

INLINE Dense from_column(Dense d, Index column) {
  d.first += column * d.column_step;
  return d;
}

// Solves for the rows from `top`. `terms` has their coefficients, LANES apart for each unknown.
INLINE void solve_rows(local Vec (*rhs)[LEAF], local const Number* terms, int top, int size,
                       int unit, Scalar alpha) {
  Vec values[ROWS][VECS];
  UNROLL for (int e = 0; e < ROWS * VECS; ++e) {
    values[e / VECS][e % VECS] = scaled_vec(rhs[e % VECS][top + e / VECS], alpha);
  }
  _Pragma("unroll 2") for (Index l = 0; l < top; ++l) {
    UNROLL for (int e = 0; e < ROWS * VECS; ++e) {
      values[e / VECS][e % VECS] -= vec_times(rhs[e % VECS][l], terms[l * LANES + e / VECS]);
    }
  }
  UNROLL for (int e = 0; e < ROWS * VECS; ++e) {
    rhs[e % VECS][top + e / VECS] = values[e / VECS][e % VECS];
  }
  const int end = min(top + ROWS, size);
  _Pragma("nounroll") for (int l = top; l < end; ++l) {
    _Pragma("nounroll") for (int r = 0; r < VECS; ++r) {
      const Vec unknown = unit ? rhs[r][l] : vec_quotient(rhs[r][l], terms[l * LANES + l - top]);
      rhs[r][l] = unknown;
      _Pragma("nounroll") for (int row = l + 1; row < end; ++row) {
        rhs[r][row] -= vec_times(unknown, terms[l * LANES + row - top]);
      }
    }
  }
}

// b = alpha inverse(a) b, for at most LEAF unknowns.
KERNEL solve_matrix(int size, Index columns, int unit, global const Part* a, Dense as, Scalar alpha,
                    global Part* b, Dense bs) {
  local Vec rhs[VECS][LEAF];
  local Vec strip[LEAF];  // LANES rows of a, with a vector for each column
  const Index left = get_group_id(0) * (VECS * LANES);
  _Pragma("nounroll") for (int r = 0; r < VECS; ++r) {
    const Index j = left + r * LANES;
    read_rows(rhs[r], b, from_column(bs, j), size, lane_of(columns, j));
    for (int row = size; row % ROWS != 0; ++row) {
      rhs[r][row] = 0;
    }
  }
  const Dense transposed = {as.first, as.column_step, as.row_step, as.conjugate};
  for (int top = 0; top < size; top += ROWS) {
    if (top % LANES == 0) {
      read_rows(strip, a, from_column(transposed, top), min(top + LANES, size), lane_of(size, top));
    }
    solve_rows(rhs, (local const Number*)strip + top % LANES, top, size, unit, alpha);
  }
  _Pragma("nounroll") for (int r = 0; r < VECS; ++r) {
    const Index j = left + r * LANES;
    write_rows(rhs[r], b, from_column(bs, j), size, lane_of(columns, j));
  }
}
