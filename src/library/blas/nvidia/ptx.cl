// Every program that has NVIDIA's instructions begins with this, so that another compiler refuses
// it at once.
#if !(defined(__NV_CL_C_VERSION) || defined(__NVPTX__)) || INDEX_BITS != 64
#error "this compiler does not make NVIDIA's PTX"
#endif

INLINE void converge_warp(void) {
  __asm__ volatile("bar.warp.sync -1;" : : : "memory");
}

INLINE uint from_lane(uint value, int lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}
