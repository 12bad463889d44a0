// The second kernel of split-K: c = alpha (the sum of gemm's partial results) + beta c. A batch is
// never split.
KERNEL finish_gemm(Gemm g, Scalar alpha, Scalar beta, global Part* c, global const Number* partials,
                   int items_per_sum) {
  local Number shared[GROUP];
  const int outputs = GROUP / items_per_sum;
  const Index e = get_group_id(0) * outputs + LOCAL_ID % outputs;
  const Index j = e / g.m;
  const Index i = e - j * g.m;
  const bool is_wanted = j < g.n && i - j <= g.c_below && j - i <= g.c_above;
  const Index pitch = g.tiles_m * g.tile_m;
  const Number sum = sum_of_splits(partials + j * pitch + i, pitch * g.tiles_n * g.tile_n,
                                   is_wanted ? g.splits : 0, items_per_sum, shared);
  if (LOCAL_ID < outputs && is_wanted) {
    const Index at = g.c_first + i + j * g.c_step;
    const Number result = axpby(sum, alpha, beta, c, at);
    store(g.hermitian && i == j ? from_real(REAL_PART(result)) : result, c, at);
  }
}
