// A symmetric or Hermitian matrix times a vector, in one launch on a GPU. A group computes ROWS
// outputs, each from its stored row and its stored column, and reads few bytes of each column of
// that row. So this is for matrices that fit the cache, where a second launch costs more.

#define SHARES (GROUP / ROWS)  // the work-items that share a row or a column

KERNEL symv(global const APart* a, Matrix as, int is_hermitian, int conjugates_row,
            global const BPart* x, Vector xs, Scalar alpha, Scalar beta, global Part* y,
            Vector ys) {
  local Number of_rows[GROUP];
  local Number shared[GROUP];
  const Index top = get_group_id(0) * ROWS;
  const Index n = as.rows;

  const Index i = top + LOCAL_ID % ROWS;
  const Index end_of_row = i < n ? min(n, i + as.above + 1) : 0;
  Number sum = 0;
  _Pragma("unroll 8") for (Index j = max((Index)0, i - as.below) + LOCAL_ID / ROWS; j < end_of_row;
                           j += SHARES) {
    const Number value =
        conjugate_if(load_factor(a, A_BYTES, column_start(as, j) + i), conjugates_row);
    const Number factor = factor_element(x, B_BYTES, xs, j);
    sum += PARTS == 2 && is_hermitian && i == j ? factor * REAL_PART(value) : times(value, factor);
  }
  of_rows[LOCAL_ID % ROWS * SHARES + LOCAL_ID / ROWS] = sum;

  // The column without its diagonal element, which the row had.
  const Index j = top + LOCAL_ID / SHARES;
  const Index start = column_start(as, j);
  const Index end_of_column = j < n ? min(n, as.below > 0 ? j + as.below + 1 : j) : 0;
  sum = 0;
  _Pragma("unroll 8") for (Index l = (as.below > 0 ? j + 1 : max((Index)0, j - as.above)) +
                                     LOCAL_ID % SHARES;
                           l < end_of_column; l += SHARES) {
    sum += times(conjugate_if(load_factor(a, A_BYTES, start + l), conjugates_row != is_hermitian),
                 factor_element(x, B_BYTES, xs, l));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = tree_sum(sum + of_rows[LOCAL_ID], SHARES, 1, shared);
  if (LOCAL_ID % SHARES == 0 && j < n) {
    const Index at = ys.first + j * ys.step;
    store(axpby(sum, alpha, beta, y, at), y, at);
  }
}
