// A large symmetric or Hermitian matrix times a vector on a GPU, reading each element once. It adds
// to the sum of its row and to that of its column.
//
// symv_panels takes the whole blocks of PANEL by PANEL that lie beside the diagonal. finish_symv
// adds up its partial sums, and the terms of the diagonal blocks and of the last rows and columns.
// `partials` has an array of row sums for each panel of columns, and then one of column sums for
// each chunk of rows. Only the sums of stored blocks are written.

#define LOADS 8  // how many columns are loaded together

// The rows of whole blocks that the panel from column `left` stores.
INLINE Index first_row(Matrix a, Index left) {
  return a.below > 0 ? left + PANEL : 0;
}

INLINE Index end_row(Matrix a, Index left) {
  return a.below > 0 ? a.rows / PANEL * PANEL : left;
}

// A group takes one chunk of one panel.
KERNEL symv_panels(global const APart* a, Matrix as, int is_hermitian, int conjugates_row,
                   global const BPart* x, Vector xs, global Number* partials, int chunk) {
  local Number factors[PANEL];
  local Number shared[PANEL][GROUP + 1];
  const uint panels = as.rows / PANEL;
  const Index pitch = panels * PANEL;
  const Index panel = (uint)get_group_id(0) % panels;
  const Index chunk_number = (uint)get_group_id(0) / panels;
  const Index left = panel * PANEL;
  const Index top = max(chunk_number * chunk, first_row(as, left));
  const Index bottom = min((chunk_number + 1) * chunk, end_row(as, left));
  if (LOCAL_ID < PANEL && top < bottom) {
    factors[LOCAL_ID] = factor_element(x, B_BYTES, xs, left + LOCAL_ID);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Number of_columns[PANEL];
  UNROLL for (int c = 0; c < PANEL; ++c) {
    of_columns[c] = 0;
  }
  _Pragma("nounroll") for (Index i = top + LOCAL_ID * LANES; i < bottom; i += GROUP * LANES) {
    const Vec own = read_factor_vec(x, B_BYTES, xs, i, LANES);
    Vec of_rows = 0;
    Index at = column_start(as, left) + i;
    Index step = as.step + as.growth * left;
    UNROLL for (int first = 0; first < PANEL; first += LOADS) {
      Vec vecs[LOADS];
      UNROLL for (int c = 0; c < LOADS; ++c) {
        vecs[c] = conjugate_vec_if(load_factor_vec(a, A_BYTES, at), conjugates_row);
        at += step;
        step += ALIGNED ? 0 : as.growth;
      }
      UNROLL for (int c = 0; c < LOADS; ++c) {
        of_rows += vec_times(vecs[c], factors[first + c]);
        of_columns[first + c] +=
            sum_of_lanes(vec_times_vec(conjugate_vec_if(vecs[c], is_hermitian), own));
      }
    }
    *(global Vec*)(partials + panel * pitch + i) = of_rows;
  }
  if (top < bottom) {
    UNROLL for (int c = 0; c < PANEL; ++c) {
      shared[c][LOCAL_ID] = of_columns[c];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (LOCAL_ID < PANEL && top < bottom) {
    partials[(panels + chunk_number) * pitch + left + LOCAL_ID] =
        strided_sum(shared[LOCAL_ID], GROUP, 1);
  }
}

INLINE Number symmetric_term(global const APart* a, Matrix as, int is_hermitian, int conjugates_row,
                             Index i, Index j, Number factor) {
  const bool is_stored = as.below > 0 ? i >= j : i <= j;
  const Number value =
      load_factor(a, A_BYTES, is_stored ? column_start(as, j) + i : column_start(as, i) + j);
  return PARTS == 2 && is_hermitian && i == j
             ? factor * REAL_PART(value)
             : times(conjugate_if(value, conjugates_row != (is_hermitian && !is_stored)), factor);
}

// A group takes ROWS outputs of whole blocks, or one of those after them.
KERNEL finish_symv(global const APart* a, Matrix as, int is_hermitian, int conjugates_row,
                   global const BPart* x, Vector xs, global const Number* partials, int chunk,
                   Scalar alpha, Scalar beta, global Part* y, Vector ys) {
  local Number shared[GROUP];
  const Index n = as.rows;
  const Index pitch = n / PANEL * PANEL;
  // The groups with the longest sums come first.
  const Index group = (Index)get_group_id(0) - (n - pitch);
  const int rows = group < 0 ? 1 : ROWS;
  const int shares = GROUP / rows;
  const int share = LOCAL_ID / rows;
  const Index i = group < 0 ? n + group : group * ROWS + LOCAL_ID % ROWS;
  const Index left = i / PANEL * PANEL;
  Number sum = 0;
  if (group >= 0) {
    const Index end_panel = as.below > 0 ? left / PANEL : pitch / PANEL;
    _Pragma("unroll 8") for (Index panel = (as.below > 0 ? 0 : left / PANEL + 1) + share;
                             panel < end_panel; panel += shares) {
      sum += partials[panel * pitch + i];
    }
    const Index top = first_row(as, left);
    const Index bottom = end_row(as, left);
    for (Index c = top / chunk + share; top < bottom && c * chunk < bottom; c += shares) {
      sum += partials[(pitch / PANEL + c) * pitch + i];
    }
  }
  const Index first = group < 0 ? 0 : left;
  const Index in_block = group < 0 ? pitch : PANEL;
  _Pragma("unroll 4") for (Index e = share; e < in_block + n - pitch; e += shares) {
    const Index j = e < in_block ? first + e : pitch + e - in_block;
    sum += symmetric_term(a, as, is_hermitian, conjugates_row, i, j,
                          factor_element(x, B_BYTES, xs, j));
  }
  sum = tree_sum(sum, shares, rows, shared);
  if (share == 0) {
    const Index at = ys.first + i * ys.step;
    store(axpby(sum, alpha, beta, y, at), y, at);
  }
}
