// The tiled GEMM of a GPU. Its program is gemm_loader.cl; a file that defines `multiply` and
// `thread_origin`; a pipeline, which defines `Stages` and `sum_tile`; and this.

// Runs `statement` for each of a work-item's results, sums[s][r], at row i and column j of the
// tile.
#define FOR_EACH_RESULT(statement)                                                \
  UNROLL for (int s = 0; s < ITEM_N; s += PARTS) {                                \
    UNROLL for (int r = 0; r < VECS_M; ++r) {                                     \
      const int i = (thread_origin().x + r * STEP_M) / PARTS;                     \
      const int j = (thread_origin().y + s / WIDTH * STEP_N + s % WIDTH) / PARTS; \
      statement;                                                                  \
    }                                                                             \
  }

// All of c is read before any is written, and the test of beta is hoisted out of the loop, so that
// the loads overlap. The two branches are the same on purpose.
INLINE void epilogue(Gemm g, Tile tile, Vec sums[ITEM_N][VECS_M], global Part* c, bool inside) {
  if (is_zero(tile.beta)) {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  } else {
    FOR_EACH_RESULT(sums[s][r] = result_at(g, tile, sums[s][r], c, i, j, inside));
  }
  FOR_EACH_RESULT(write_result(g, tile, sums[s][r], c, i, j, inside));
}

// With split-K, each split writes its whole tiles to `partials`, and finish_gemm adds them up.
KERNEL gemm(Gemm g, Scalar alpha, Scalar beta, global const APart* a, global const BPart* b,
            global Part* c, global const BatchEntry* entries, global Vec* partials) {
  local Stages shared;
  const Tile tile = locate_tile(g, get_group_id(0), TILE_K, alpha, beta, entries);
  // An unneeded tile does not return early: some drivers miscompile a return before a barrier.
  const bool is_needed = is_written(tile, 0, tile.rows, 0, tile.columns);
  const Index k_count = is_needed ? max((Index)0, tile.end - tile.begin) : 0;
  const bool is_full = tile.rows == TILE_M / PARTS && tile.columns == TILE_N / PARTS;
  Steps steps = {(k_count + TILE_K - 1) / TILE_K, is_full ? k_count / TILE_K : 0};
  steps.last_k_count = k_count - ((Index)steps.count - 1) * TILE_K;
  NextStage next;
  next.a = source_of(A_LOADER, a, g.a, tile.a_first + tile.begin * g.a.k_step, tile.rows);
  next.b = source_of(B_LOADER, b, g.b, tile.b_first + tile.begin * g.b.k_step, tile.columns);
  Vec sums[ITEM_N][VECS_M];
  UNROLL for (int e = 0; e < ITEM_N * VECS_M; ++e) {
    sums[e / VECS_M][e % VECS_M] = 0;
  }

  sum_tile(sums, &next, steps, &shared);

  FOR_EACH_RESULT(sums[s][r] = complex_sum(g, sums[s][r], sums[s + PARTS - 1][r]));
  if (partials != 0) {
    const Index pitch = g.tiles_m * (TILE_M / WIDTH);
    partials += partial_index(g, tile.batch_split, tile.top, tile.left) / LANES;
    FOR_EACH_RESULT(partials[j * pitch + i / LANES] = sums[s][r]);
  } else if (is_inside(tile, 0, TILE_M / PARTS, 0, TILE_N / PARTS)) {
    epilogue(g, tile, sums, c, true);
  } else if (is_needed) {
    epilogue(g, tile, sums, c, false);
  }
}
