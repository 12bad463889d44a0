// Ampere's pipeline for gemm_gpu.cl: cp.async fills three or more stages. Every element must be
// aligned to its size, and be stored as it is multiplied. With a LOAD_MODE of 0 a stage's copies
// are issued all at once, and otherwise between the multiplications.

typedef struct {
  Vec stages[STAGES][STAGE_VECS];
} Stages;

#define COPY(cache, bytes)                                                       \
  __asm__ volatile("cp.async." cache ".shared.global [%0], [%1], " bytes ", %2;" \
                   :                                                             \
                   : "r"((uint)(size_t)target), "l"(address), "r"(exists ? size : 0))

INLINE void load_chunk(TileLoader loader, global const uchar* address, bool exists,
                       Number* registers, local Real* target) {
  const int size = loader.width * sizeof(Number);
  if (size == 16) {
    COPY("cg", "16");
  } else if (size == 8) {
    COPY("ca", "8");
  } else {
    COPY("ca", "4");
  }
}

// Copies that are issued all at once delay the loads from local memory that follow them.
INLINE void fetch_interleaved(NextStage* next, int part, int parts) {
  if (LOAD_MODE > 0) {
    fetch(next, false, part, parts);
  }
}

INLINE void sum_tile(Vec sums[ITEM_N][VECS_M], NextStage* next, Steps steps, local Stages* shared) {
  int slot = 0;
  for (int step = 1 - STAGES; step < steps.count; ++step) {
    __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    next->k_count = k_count_of(steps, step + STAGES - 1);
    next->stage = (local Real*)shared->stages[slot];
    slot = slot == STAGES - 1 ? 0 : slot + 1;
    if (LOAD_MODE == 0) {
      fetch_step(next, steps, step + STAGES - 1);
    } else if (step < 0) {
      fetch(next, false, 0, 1);
    }
    if (step >= 0) {
      multiply(sums, (local Real*)shared->stages[slot], next);
    }
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
  }
  __asm__ volatile("cp.async.wait_all;" : : : "memory");
}
