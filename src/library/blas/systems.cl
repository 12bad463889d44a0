// What the kernels that solve triangular systems share. Unknowns are numbered in the order in which
// they are solved, so every triangle is a lower one.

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
