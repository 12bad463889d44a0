// Not `fabs(a) <= REAL_MAX`, which Intel's CPU runtime miscompiles in the unrolled loop below.
INLINE bool is_finite(Number a) {
#if PARTS == 2
  return isfinite(a.x) && isfinite(a.y);
#else
  return isfinite(a);
#endif
}

// trmm computes c = alpha a b with zeros stored in the other triangle of a. That is right unless
// such a zero multiplies an Inf or a NaN in b. This kernel recomputes each element of c that is not
// finite, without those zeros. A group checks `span` consecutive elements.
KERNEL recompute_nonfinite(Index rows, Index columns, int span, int lower, Scalar alpha,
                           global const Part* a, Dense as, global const Part* b, Dense bs,
                           global Part* c, Dense cs) {
  const bool by_rows = cs.row_step != 1;
  const Index length = by_rows ? columns : rows;
  const uint spans = (length + span - 1) / span;
  const Index line = (uint)get_group_id(0) / spans;
  const Index begin = (Index)((uint)get_group_id(0) % spans) * span;
  const Index end = min(length, begin + span);
  const Index first = cs.first + line * (by_rows ? cs.row_step : cs.column_step);
  int all_finite = 1;
  _Pragma("unroll 8") for (Index e = begin + LOCAL_ID; e < end; e += GROUP) {
    all_finite &= is_finite(load(c, first + e));
  }
  for (Index e = begin + LOCAL_ID; e < end && !all_finite; e += GROUP) {
    if (is_finite(load(c, first + e))) {
      continue;
    }
    const Index i = by_rows ? line : e;
    const Index j = by_rows ? e : line;
    Number sum = 0;
    for (Index l = lower ? 0 : i; l < (lower ? i + 1 : rows) && !isnan(REAL_PART(sum)); ++l) {
      sum += times(dense_element(a, as, i, l), dense_element(b, bs, l, j));
    }
    store(scaled(sum, alpha), c, first + e);
  }
}
