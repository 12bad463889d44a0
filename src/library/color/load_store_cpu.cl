// Loads and stores runs on a CPU. A run with N channels is N vectors of 16 samples.

#if LANES == 16

typedef VECTOR(SAMPLE) Part;

// A packed struct tells the compiler that a whole vector may be unaligned.
typedef struct __attribute__((packed)) {
  Part value;
} UnalignedPart;

typedef struct __attribute__((packed)) {
  uchar8 value;
} UnalignedHalf;

typedef struct {
  Part a, b, c, d;
} Parts;

// The last, partial run of a row is copied through this, so that no byte beyond it is touched.
typedef union {
  Parts parts;
  uchar8 half_run;
  uchar bytes[sizeof(Parts)];
} Tail;

// The pointer is volatile, or else the compiler spends most of its time vectorizing these rare
// loops.
INLINE void load_tail(Tail* tail, volatile global const uchar* from, int size) {
  tail->parts.a = tail->parts.b = tail->parts.c = tail->parts.d = 0;
#pragma nounroll
  for (int i = 0; i < size; ++i) {
    tail->bytes[i] = from[i];
  }
}

INLINE void store_tail(const Tail* tail, volatile global uchar* to, int size) {
#pragma nounroll
  for (int i = 0; i < size; ++i) {
    to[i] = tail->bytes[i];
  }
}

#if SAMPLE_BYTES == 1

// Byte shuffles stay within 128 bits on x86, so each pixel first gets a 32-bit lane of its own.
INLINE uint4 spread(uchar16 four_pixels) {
  return as_uint4(four_pixels.s0122345567889abb);
}

INLINE Pixels separate(Parts in) {
#if SOURCE_CHANNELS == 1
  const uint16 lanes = CONVERT(uint16, in.a);
#elif SOURCE_CHANNELS == 2
  const uint16 lanes = CONVERT(uint16, (ushort16)(as_ushort8(in.a), as_ushort8(in.b)));
#elif SOURCE_CHANNELS == 3
  const uint16 lanes = (uint16)(spread(in.a), spread((uchar16)(in.a.scdef, in.b.lo, in.b.s89ab)),
                                spread((uchar16)(in.b.hi, in.c.lo)),
                                spread((uchar16)(in.c.s4567, in.c.hi, in.c.s0123)));
#else
  const uint16 lanes = (uint16)(as_uint4(in.a), as_uint4(in.b), as_uint4(in.c), as_uint4(in.d));
#endif
  const Pixels p = {as_int16(lanes & 255), as_int16(lanes >> 8 & 255), as_int16(lanes >> 16 & 255),
                    SOURCE_CHANNELS == 4 ? as_int16(lanes >> 24) : (Ints)(SAMPLE_MAX)};
  return p;
}

#if STORE_SATURATES

typedef short ShortsOfAvx __attribute__((vector_size(32)));
typedef uchar BytesOfAvx __attribute__((vector_size(32)));

// The packing instructions work within each 128 bits. So each half of the result has four pixels:
// their bytes of x, then those of y, z and w.
INLINE BytesOfAvx packed(int8 x, int8 y, int8 z, int8 w) {
  return (BytesOfAvx)__builtin_ia32_packuswb256((ShortsOfAvx)__builtin_ia32_packssdw256(x, y),
                                                (ShortsOfAvx)__builtin_ia32_packssdw256(z, w));
}

INLINE uint8 eight_pixels(int8 x, int8 y, int8 z, int8 w) {
  const BytesOfAvx bytes = packed(x, y, z, w);
#if TARGET_CHANNELS == 3
#define BYTE_ORDER(i) i, i + 4, i + 8, i + 1, i + 5, i + 9, i + 2, i + 6, i + 10, i + 3, i + 7, \
                      i + 11, i + 12, i + 13, i + 14, i + 15
#else
#define BYTE_ORDER(i) i, i + 4, i + 8, i + 12, i + 1, i + 5, i + 9, i + 13, i + 2, i + 6, i + 10, \
                      i + 14, i + 3, i + 7, i + 11, i + 15
#endif
  return as_uint8(__builtin_shufflevector(bytes, bytes, BYTE_ORDER(0), BYTE_ORDER(16)));
}

INLINE Parts interleave(Pixels p) {
  const Ints w = TARGET_CHANNELS == 4 ? p.w : p.z;
  const uint16 words = (uint16)(eight_pixels(p.x.lo, p.y.lo, p.z.lo, w.lo),
                                eight_pixels(p.x.hi, p.y.hi, p.z.hi, w.hi));
#if TARGET_CHANNELS == 3
  const Parts out = {as_uchar16(words.s0124), as_uchar16(words.s5689), as_uchar16(words.sacde)};
#else
  const Parts out = {as_uchar16(words.s0123), as_uchar16(words.s4567), as_uchar16(words.s89ab),
                     as_uchar16(words.scdef)};
#endif
  return out;
}

#else

// Drops each pixel's fourth byte, so that the twelve other bytes come first.
INLINE uint4 squeeze(int4 four_pixels) {
  return as_uint4(as_uchar16(four_pixels).s01245689acde37bf);
}

INLINE Parts interleave(Pixels p) {
#if TARGET_CHANNELS == 1
  const Parts out = {CONVERT(uchar16, p.x)};
#elif TARGET_CHANNELS == 2
  const ushort16 lanes = CONVERT(ushort16, p.x | p.y << 8);
  const Parts out = {as_uchar16(lanes.lo), as_uchar16(lanes.hi)};
#elif TARGET_CHANNELS == 3
  const int16 lanes = p.x | p.y << 8 | p.z << 16;
  const uint16 words = (uint16)(squeeze(lanes.s0123), squeeze(lanes.s4567), squeeze(lanes.s89ab),
                                squeeze(lanes.scdef));
  const Parts out = {as_uchar16(words.s0124), as_uchar16(words.s5689), as_uchar16(words.sacde)};
#else
  const int16 lanes = p.x | p.y << 8 | p.z << 16 | p.w << 24;
  const Parts out = {as_uchar16(lanes.s0123), as_uchar16(lanes.s4567), as_uchar16(lanes.s89ab),
                     as_uchar16(lanes.scdef)};
#endif
  return out;
}

#endif

#else

#define WIDEN(part) CONVERT(VECTOR(VALUE), part)
#define NARROW(values) CONVERT(VECTOR(SAMPLE), values)

INLINE Pixels separate(Parts in) {
#if SOURCE_CHANNELS == 1
  return opaque(WIDEN(in.a), 0, 0);
#elif SOURCE_CHANNELS == 3
  return opaque(WIDEN((Part)(in.a.s0369, in.a.scf, in.b.s258b, in.b.se, in.c.s147a, in.c.sd)),
                WIDEN((Part)(in.a.s147a, in.a.sd, in.b.s0369, in.b.scf, in.c.s258b, in.c.se)),
                WIDEN((Part)(in.a.s258b, in.a.se, in.b.s147a, in.b.sd, in.c.s0369, in.c.scf)));
#else
  const Pixels p = {WIDEN((Part)(in.a.s048c, in.b.s048c, in.c.s048c, in.d.s048c)),
                    WIDEN((Part)(in.a.s159d, in.b.s159d, in.c.s159d, in.d.s159d)),
                    WIDEN((Part)(in.a.s26ae, in.b.s26ae, in.c.s26ae, in.d.s26ae)),
                    WIDEN((Part)(in.a.s37bf, in.b.s37bf, in.c.s37bf, in.d.s37bf))};
  return p;
#endif
}

INLINE Parts interleave(Pixels p) {
  const Part x = NARROW(p.x), y = NARROW(p.y), z = NARROW(p.z), w = NARROW(p.w);
#if TARGET_CHANNELS == 1
  const Parts out = {x};
#elif TARGET_CHANNELS == 3
  const Parts out = {
      ((Part)(x.s0123, x.s45, y.s0123, y.s4, z.s0123, z.s4)).s06b17c28d39e4af5,
      ((Part)(y.s5678, y.s9a, z.s5678, z.s9, x.s6789, x.sa)).s06b17c28d39e4af5,
      ((Part)(z.sabcd, z.sef, x.sbcde, x.sf, y.sbcde, y.sf)).s06b17c28d39e4af5};
#else
  const Parts out = {((Part)(x.s0123, y.s0123, z.s0123, w.s0123)).s048c159d26ae37bf,
                     ((Part)(x.s4567, y.s4567, z.s4567, w.s4567)).s048c159d26ae37bf,
                     ((Part)(x.s89ab, y.s89ab, z.s89ab, w.s89ab)).s048c159d26ae37bf,
                     ((Part)(x.scdef, y.scdef, z.scdef, w.scdef)).s048c159d26ae37bf};
#endif
  return out;
}

#endif

// OpenCL C has no non-temporal store, and PoCL ignores its prefetch. A driver that compiles
// straight to x86 accepts Clang's built-ins for both.
#if defined(__clang__) && defined(__x86_64__)
#define HAS_HINTS 1
#else
#define HAS_HINTS 0
#endif

// The hardware prefetcher stops at the end of each page. A prefetch cannot fault, at any address.
INLINE void prefetch_ahead(global const uchar* run, int size) {
#if HAS_HINTS
#pragma unroll
  for (int line = 0; line < size; line += 64) {
    __builtin_prefetch((const void*)((size_t)run + 2048 + line));
  }
#endif
}

INLINE void store_parts(global uchar* to, Parts out) {
  const Part each[] = {out.a, out.b, out.c, out.d};
#if HAS_HINTS && EXCEEDS_CACHE
  // A non-temporal store avoids reading each cache line before it is overwritten.
  if ((size_t)to % sizeof(Part) == 0) {
#pragma unroll
    for (int i = 0; i < TARGET_CHANNELS; ++i) {
      __builtin_nontemporal_store(each[i], (global Part*)to + i);
    }
    return;
  }
#endif
  prefetch_ahead(to, TARGET_CHANNELS * sizeof(Part));
#pragma unroll
  for (int i = 0; i < TARGET_CHANNELS; ++i) {
    ((global UnalignedPart*)to)[i].value = each[i];
  }
}

INLINE void finish_stores(void) {
#if HAS_HINTS && EXCEEDS_CACHE
  __builtin_ia32_sfence();
#endif
}

INLINE Pixels load_pixels(global const uchar* from, Run run) {
  Parts in;
  if (run.count == LANES) {
    prefetch_ahead(from, SOURCE_CHANNELS * sizeof(Part));
    global const UnalignedPart* parts = (global const UnalignedPart*)from;
    in.a = parts[0].value;
    in.b = parts[SOURCE_CHANNELS > 1 ? 1 : 0].value;
    in.c = parts[SOURCE_CHANNELS > 2 ? 2 : 0].value;
    in.d = parts[SOURCE_CHANNELS > 3 ? 3 : 0].value;
  } else {
    Tail tail;
    load_tail(&tail, from, run.count * SOURCE_CHANNELS * SAMPLE_BYTES);
    in = tail.parts;
  }
  return separate(in);
}

INLINE void store_pixels(global uchar* to, Run run, Pixels p) {
  const Parts out = interleave(p);
  if (run.count == LANES) {
    store_parts(to, out);
  } else {
    const Tail tail = {out};
    store_tail(&tail, to, run.count * TARGET_CHANNELS * SAMPLE_BYTES);
  }
}

// Loads subsampled chroma: one byte for every two pixels of the run.
INLINE HalfInts load_half(global const uchar* from, Run run) {
  if (run.count == LANES) {
    return CONVERT(int8, ((global const UnalignedHalf*)from)->value);
  }
  Tail tail;
  load_tail(&tail, from, run.count / 2);
  return CONVERT(int8, tail.half_run);
}

INLINE void store_half(global uchar* to, Run run, HalfInts values) {
  if (run.count == LANES) {
    ((global UnalignedHalf*)to)->value = CONVERT(uchar8, values);
  } else {
    Tail tail;
    tail.half_run = CONVERT(uchar8, values);
    store_tail(&tail, to, run.count / 2);
  }
}

#endif
