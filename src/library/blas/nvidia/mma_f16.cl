// Ampere's instructions for multiplying halves on the tensor cores, with float sums.

// Loads four blocks of 8 by 8 from local memory, and may transpose each. Each set of 8 work-items
// gives the addresses of one block's rows.
INLINE uint4 load_blocks(uint address, bool transposes) {
  uint x;
  uint y;
  uint z;
  uint w;
  if (transposes) {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address));
  } else {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address));
  }
  return (uint4)(x, y, z, w);
}

// Multiplies 16 rows of a by 16 rows of b, over 16 steps of K. The four blocks of each factor are
// the upper and the lower rows of the first 8 steps, then those of the second 8.
//
// Sum e of a work-item is for row e / 4 * 8 + lane % 4 * 2 + e % 2 of a, and row
// e / 2 % 2 * 8 + lane / 4 of b. So it has pairs of neighbours in c.
INLINE void multiply_blocks(float sums[8], uint4 from_a, uint4 from_b) {
  UNROLL for (int lower = 0; lower < 2; ++lower) {
    float* d = sums + 4 * lower;
    const uint2 pair = lower ? from_a.yw : from_a.xz;
    __asm__(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(from_b.x), "r"(from_b.y), "r"(from_b.z), "r"(from_b.w), "r"(pair.x), "r"(pair.y));
  }
}
