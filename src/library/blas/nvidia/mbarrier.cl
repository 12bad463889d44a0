// Hopper's mbarriers, for a ring of stages. Each of the STAGES stages has two mbarriers: FULL
// completes a phase when the stage's bytes have arrived, and EMPTY when its readers are done. The
// iterations count up from 0, and use the stages round-robin.

#define FULL(iteration) ((uint)(size_t)&mbarriers[0][(iteration) % STAGES])
#define EMPTY(iteration) ((uint)(size_t)&mbarriers[1][(iteration) % STAGES])

// `arrivals` is how many complete a phase. A proxy fence and a barrier of the group must follow.
INLINE void init_mbarrier(uint mbarrier, uint arrivals) {
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                   :
                   : "r"(mbarrier), "r"(arrivals)
                   : "memory");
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

INLINE void arrive(uint mbarrier, uint arrivals) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0], %1;"
                   :
                   : "r"(mbarrier), "r"(arrivals)
                   : "memory");
}

// One arrival, once all the warp's work-items have come this far.
INLINE void arrive_as_warp(uint mbarrier) {
  converge_warp();
  if (LOCAL_ID % 32 == 0) {
    arrive(mbarrier, 1);
  }
}

INLINE void expect_bytes(uint mbarrier, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :
                   : "r"(mbarrier), "r"(bytes)
                   : "memory");
}
