// Copies factors of halves whose lines are not aligned for Hopper's tensor copies. One launch does
// both, since a small product's time is that of its launches.

// The lines of a factor through its whole batch. `count` is 0 for one that is not copied.
typedef struct {
  Index first;
  Index step;
  Index length;
  Index count;
  Index vecs;  // from one line of the copy to the next
} Lines;
ASSERT_INDEX_COUNT(Lines, 5);

#define VEC_HALVES 8

INLINE void copy_vec(global const ushort* factor, Lines lines, global uint4* copy, Index vec) {
  const Index line = vec / lines.vecs;
  const Index at = (vec - line * lines.vecs) * VEC_HALVES;
  global const ushort* source = factor + lines.first + line * lines.step + at;
  const int count = min(lines.length - at, (Index)VEC_HALVES);
  if (count == VEC_HALVES && (size_t)source % sizeof(uint4) == 0) {
    copy[vec] = *(global const uint4*)source;
  } else if (count > 0) {
    // The padding repeats the last element, and is never read.
    union {
      uint4 words;
      ushort halves[VEC_HALVES];
    } loaded;
    UNROLL for (int e = 0; e < VEC_HALVES; ++e) {
      loaded.halves[e] = source[min(e, count - 1)];
    }
    copy[vec] = loaded.words;
  }
}

KERNEL pad_factors(global const ushort* a, Lines as, global uint4* a_copy, global const ushort* b,
                   Lines bs, global uint4* b_copy) {
  const Index vec = get_global_id(0);
  const Index in_b = vec - as.count * as.vecs;
  if (in_b < 0) {
    copy_vec(a, as, a_copy, vec);
  } else if (in_b < bs.count * bs.vecs) {
    copy_vec(b, bs, b_copy, in_b);
  }
}
