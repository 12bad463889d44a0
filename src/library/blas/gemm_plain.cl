// GEMM without local memory, for devices on which no tiled kernel fits or compiles quickly. A
// work-item computes one element, and a tile is GROUP rows of one column.

#define TILE_K 8

KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const APart* a, global const BPart* b,
            global Part* c, global const BatchEntry* entries) {
  const Tile tile = locate_tile(g, get_group_id(0), 1, alpha, beta, entries);
  if (LOCAL_ID >= tile.rows || !is_written(tile, LOCAL_ID, 1, 0, 1)) {
    return;
  }
  const Vector row = {tile.a_first + LOCAL_ID * g.a.row_step, g.a.k_step, g.a.conjugate};
  const Vector column = {tile.b_first, g.b.k_step, g.b.conjugate};
  Number sum = 0;
  Index l = tile.begin;
  for (; l + TILE_K <= tile.end; l += TILE_K) {
    UNROLL for (int d = 0; d < TILE_K; ++d) {
      sum +=
          times(factor_element(a, A_BYTES, row, l + d), factor_element(b, B_BYTES, column, l + d));
    }
  }
  for (; l < tile.end; ++l) {
    sum += times(factor_element(a, A_BYTES, row, l), factor_element(b, B_BYTES, column, l));
  }
  const Number result = axpby(sum, tile.alpha, tile.beta, c, tile.c_first + LOCAL_ID);
  store(LOCAL_ID == tile.diagonal ? from_real(REAL_PART(result)) : result, c,
        tile.c_first + LOCAL_ID);
}
