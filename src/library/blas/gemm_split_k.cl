// c = alpha (the sum of the slices that gemm left) + beta c, for one matrix.
KERNEL finish_gemm(Gemm g, Scalar alpha, Scalar beta, global Part* c,
                   global const Number* partials, int team) {
  local Number shared[GROUP];
  const int outputs = GROUP / team;
  const Index e = get_group_id(0) * outputs + ITEM % outputs;
  const Index j = e / g.m;
  const Index i = e - j * g.m;
  const bool is_wanted = j < g.n && i - j <= g.c_below && j - i <= g.c_above;
  const Index pitch = g.tiles_m * g.tile_m;
  const Number sum = sum_of_splits(partials + j * pitch + i, pitch * g.tiles_n * g.tile_n,
                                   is_wanted ? g.splits : 0, team, shared);
  if (ITEM < outputs && is_wanted) {
    const Index at = g.c_first + i + j * g.c_step;
    const Number result = blend(sum, alpha, beta, c, at);
    store(g.hermitian && i == j ? from_real(REAL_PART(result)) : result, c, at);
  }
}
