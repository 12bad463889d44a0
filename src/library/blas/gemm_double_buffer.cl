// The portable pipeline of gemm_gpu.cl. It has two stages: one is loaded through registers while
// the other is multiplied.

typedef struct {
  Vec stages[2][STAGE_VECS];
} Stages;

INLINE void load_chunk(TileLoader loader, global const uchar* address, bool exists,
                       Number* registers, local Real* target) {
  if (loader.width > 1) {
    const Lanes loaded = {exists ? load_factor_vec(address, loader.bytes, 0) : (Vec)0};
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      registers[lane] = loaded.lanes[lane];
    }
  } else {
    registers[0] = exists ? load_factor(address, loader.bytes, 0) : (Number)0;
  }
}

INLINE void fetch_interleaved(NextStage* next, int part, int parts) {}

INLINE void store_stage(TileLoader loader, int numbers, const Number* registers,
                        local Real* stage) {
  UNROLL for (int e = 0; e < numbers; e += loader.width) {
    local Real* target = stage + local_index(loader, first_chunk(loader)) +
                         local_index(loader, chunk_offset(loader, e));
    Lanes chunk;
    UNROLL for (int lane = 0; lane < loader.width; ++lane) {
      chunk.lanes[lane] = registers[e + lane];
      if (loader.along_k || loader.width == 1) {
        *(local Number*)(target + lane * loader.pitch) = registers[e + lane];
      }
    }
    if (!loader.along_k && loader.width > 1) {
      *(local Vec*)target = chunk.vec;
    }
  }
}

INLINE void sum_tile(Vec sums[ITEM_N][VECS_M], NextStage* next, Steps steps, local Stages* shared) {
  int slot = 0;
  for (int step = -1; step < steps.count; ++step) {
    barrier(CLK_LOCAL_MEM_FENCE);
    next->k_count = k_count_of(steps, step + 1);
    next->stage = (local Real*)shared->stages[slot];
    slot = 1 - slot;
    fetch_step(next, steps, step + 1);
    if (step >= 0) {
      multiply(sums, (local Real*)shared->stages[slot], next);
    }
    if (step + 1 < steps.count) {
      store_stage(A_LOADER, A_NUMBERS, next->a_registers, next->stage);
      store_stage(B_LOADER, B_NUMBERS, next->b_registers, next->stage + TILE_K * A_PITCH);
    }
  }
}
