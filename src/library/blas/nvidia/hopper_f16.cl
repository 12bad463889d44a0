// Multiplies halves with wgmma, for gemm_hopper.cl. A warpgroup takes all the rows of 64 columns.
// The instruction computes the transpose of c, so its first operand is b.

#define SUMS (TILE_M / 2)
#define SUMS_IN_BOX 16
// wgmma goes on reading a stage while the next is begun.
#define STAGES_IN_FLIGHT 1

INLINE uint row_of(int e) {
  return e / 4 * 8 + LANE_M * 2 + e % 2;
}

INLINE uint column_of(int e) {
  return WARP_LEFT + e / 2 % 2 * 8 + LANE_N;
}

#define TEXT_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define TEXT_32 TEXT_16 \
  ", %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define TEXT_64 TEXT_32 \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, " \
  "%43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, " \
  "%54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define TEXT_96 TEXT_64 \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, " \
  "%75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, " \
  "%86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define TEXT_128 TEXT_96 \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, " \
  "%107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, " \
  "%118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define OPERANDS_32 SIXTEEN(0), SIXTEEN(16)
#define OPERANDS_64 OPERANDS_32, SIXTEEN(32), SIXTEEN(48)
#define OPERANDS_96 OPERANDS_64, SIXTEEN(64), SIXTEEN(80)
#define OPERANDS_128 OPERANDS_96, SIXTEEN(96), SIXTEEN(112)

#if TILE_M == 32
#define OPERANDS SIXTEEN(0)
#define WGMMA_TEXT "m64n32k16.f32.f16.f16 {" TEXT_16 "}, %16, %17, 1, 1, 1, %18, %19"
#elif TILE_M == 64
#define OPERANDS OPERANDS_32
#define WGMMA_TEXT "m64n64k16.f32.f16.f16 {" TEXT_32 "}, %32, %33, 1, 1, 1, %34, %35"
#elif TILE_M == 128
#define OPERANDS OPERANDS_64
#define WGMMA_TEXT "m64n128k16.f32.f16.f16 {" TEXT_64 "}, %64, %65, 1, 1, 1, %66, %67"
#elif TILE_M == 192
#define OPERANDS OPERANDS_96
#define WGMMA_TEXT "m64n192k16.f32.f16.f16 {" TEXT_96 "}, %96, %97, 1, 1, 1, %98, %99"
#else
#define OPERANDS OPERANDS_128
#define WGMMA_TEXT "m64n256k16.f32.f16.f16 {" TEXT_128 "}, %128, %129, 1, 1, 1, %130, %131"
#endif

// wgmma's matrix descriptor: the address, the stride between boxes and the stride between sets of 8
// lines, each in units of 16 bytes; and the swizzle of 128 bytes.
INLINE ulong matrix_descriptor(uint address, bool along_k, int k) {
  const uint box_stride = along_k ? 1 : LINE * LINE_BYTES / 16;
  const uint first = (address & 0x3ffff) / 16 +
      (k / LINE * SLAB_BYTES + k % LINE * (along_k ? A_BYTES : LINE_BYTES)) / 16;
  return (first + (box_stride << 16)) | (8UL * LINE_BYTES / 16) << 32 | 1UL << 62;
}

INLINE void multiply(float* sums, local const uchar* stage, uint warp) {
  const uint a = (uint)(size_t)stage;
  const uint b = a + B_START + warp / 4 * 64 * LINE_BYTES;
  __asm__ volatile(SM90A_ONLY "wgmma.fence.sync.aligned;\n" : OPERANDS : : "memory");
  UNROLL for (int k = 0; k < TILE_K; k += 16) {
    __asm__ volatile(SM90A_ONLY "wgmma.mma_async.sync.aligned." WGMMA_TEXT ";\n"
                     : OPERANDS
                     : "l"(matrix_descriptor(b, B_ALONG_K, k)),
                       "l"(matrix_descriptor(a, A_ALONG_K, k)), "n"(!B_ALONG_K), "n"(!A_ALONG_K));
  }
  __asm__ volatile(SM90A_ONLY "wgmma.commit_group.sync.aligned;\n" : : : "memory");
  __asm__ volatile(SM90A_ONLY "wgmma.wait_group.sync.aligned 1;\n" : : : "memory");
}

INLINE void finish_multiplying(float* sums) {
  __asm__ volatile(SM90A_ONLY "wgmma.wait_group.sync.aligned 0;\n" : OPERANDS : : "memory");
}
