// A pipeline for gemm_gpu.cl on Hopper: cp.async.bulk copies whole lines. The factors must be
// aligned and contiguous along M and N, and k must be a multiple of TILE_K.

typedef struct {
  Vec stages[STAGES][STAGE_VECS];
  ulong mbarriers[2][STAGES];
} Stages;

INLINE void load_chunk(TileLoader loader, global const uchar* address, bool exists,
                       Number* registers, local Real* target) {}

INLINE void fetch_interleaved(NextStage* next, int part, int parts) {}

// Copies one k of a factor. A Source points at its own work-item's first chunk, not at the line.
INLINE void copy_line(local Real* target, TileLoader loader, Source source, int k, uint mbarrier) {
  const int2 own = first_chunk(loader);
  __asm__ volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :
      : "r"((uint)(size_t)target),
        "l"(source.address + (k - own.y) * source.line_step - own.x * (int)sizeof(Number)),
        "r"(source.rows * (int)sizeof(Number)), "r"(mbarrier)
      : "memory");
}

// mbarriers replace the group's barrier, so the warps may drift apart. They take turns to refill
// the stage that was multiplied two steps ago.
INLINE void sum_tile(Vec sums[ITEM_N][VECS_M], NextStage* next, Steps steps, local Stages* shared) {
  local ulong(*mbarriers)[STAGES] = shared->mbarriers;
  if (LOCAL_ID < STAGES) {
    init_mbarrier(FULL(LOCAL_ID), 1);
    init_mbarrier(EMPTY(LOCAL_ID), GROUP / 32);
    __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  _Pragma("nounroll") for (int step = 2 - STAGES; step < steps.count; ++step) {
    const uint load_step = step + STAGES - 2;
    if (load_step < steps.count && load_step % (GROUP / 32) == LOCAL_ID / 32) {
      wait_until_empty(mbarriers, load_step);
      if (LOCAL_ID % 32 == 0) {
        expect_bytes(FULL(load_step), TILE_K * (next->a.rows + next->b.rows) * sizeof(Number));
      }
      converge_warp();
      local Real* stage = (local Real*)shared->stages[load_step % STAGES];
      for (int line = LOCAL_ID % 32; line < 2 * TILE_K; line += 32) {
        const int l = line % TILE_K;
        const Index k = (Index)load_step * TILE_K + l;
        if (line < TILE_K) {
          copy_line(stage + l * A_PITCH, A_LOADER, next->a, k, FULL(load_step));
        } else {
          copy_line(stage + TILE_K * A_PITCH + l * B_PITCH, B_LOADER, next->b, k, FULL(load_step));
        }
      }
    }
    if (step >= 0) {
      wait_until_full(mbarriers, step);
      converge_warp();
      multiply(sums, (local Real*)shared->stages[(uint)step % STAGES], next);
      arrive_as_warp(EMPTY((uint)step));
    }
  }
}
