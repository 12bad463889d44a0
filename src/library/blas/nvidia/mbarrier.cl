// Hopper's bulk copies to local memory. Each of the STAGES stages has two mbarriers: FULL completes
// a phase when the stage's bytes have arrived, and EMPTY when its readers are done. The iterations
// count up from 0, and use the stages round-robin.
#if HAS_PTX && INDEX_BITS == 64  // an mbarrier is a 64-bit integer

#define FULL(iteration) ((uint)(size_t)&mbarriers[0][(iteration) % STAGES])
#define EMPTY(iteration) ((uint)(size_t)&mbarriers[1][(iteration) % STAGES])

// `readers` is how many calls of `arrive` complete a phase of an EMPTY mbarrier.
INLINE void init_mbarriers(local ulong mbarriers[2][STAGES], uint readers) {
  if (LOCAL_ID < STAGES) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(FULL(LOCAL_ID)) : "memory");
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     :
                     : "r"(EMPTY(LOCAL_ID)), "r"(readers)
                     : "memory");
    __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void wait_for_phase(uint mbarrier, uint parity) {
  uint done;
  do {
    __asm__ volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
        " selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(mbarrier), "r"(parity)
        : "memory");
  } while (!done);
}

INLINE void wait_until_full(local ulong mbarriers[2][STAGES], uint iteration) {
  wait_for_phase(FULL(iteration), iteration / STAGES & 1);
}

INLINE void wait_until_empty(local ulong mbarriers[2][STAGES], uint iteration) {
  wait_for_phase(EMPTY(iteration), (iteration / STAGES & 1) ^ 1);
}

INLINE void arrive(uint mbarrier) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(mbarrier) : "memory");
}

INLINE void expect_bytes(uint mbarrier, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :
                   : "r"(mbarrier), "r"(bytes)
                   : "memory");
}

// The addresses and the size are multiples of 16.
INLINE void copy_block(uint target, global const void* source, uint bytes, uint mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :
      : "r"(target), "l"(source), "r"(bytes), "r"(mbarrier)
      : "memory");
}

INLINE void converge_warp(void) {
  __asm__ volatile("bar.warp.sync -1;" : : : "memory");
}

#endif
