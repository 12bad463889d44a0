// The second kernel of split-K: c = alpha (the sum of gemm's partial results) + beta c. A batch is
// never split. `items_per_sum` work-items share a vector of c's rows.
KERNEL finish_gemm(Gemm g, Scalar alpha, Scalar beta, global Part* c, global const Number* partials,
                   int items_per_sum) {
  local Lanes shared[GROUP];
  const int outputs = GROUP / items_per_sum;
  const int rank = LOCAL_ID / outputs;
  const Index vecs_down = (g.m + LANES - 1) / LANES;
  const Index e = get_group_id(0) * outputs + LOCAL_ID % outputs;
  const Index j = e / vecs_down;
  const Index i = (e - j * vecs_down) * LANES;
  const Tile tile = describe_tile(g, i, j, LANES, 1, 0, 1, alpha, beta, 0);
  const bool is_wanted = j < g.n && is_written(tile, 0, tile.rows, 0, 1);
  Vec sum = 0;
  _Pragma("unroll 4") for (int split = rank; split < (is_wanted ? g.splits : 0);
                           split += items_per_sum) {
    sum += *(global const Vec*)(partials + partial_index(g, split, i, j));
  }
  shared[LOCAL_ID].vec = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (rank == 0 && is_wanted) {
    for (int other = 1; other < items_per_sum; ++other) {
      sum += shared[LOCAL_ID + other * outputs].vec;
    }
    const bool inside = is_inside(tile, 0, LANES, 0, 1);
    write_result(g, tile, result_at(g, tile, sum, c, 0, 0, inside), c, 0, 0, inside);
  }
}
