// Loads and stores runs on a GPU. A run of four pixels is a whole number of 32-bit words.

#if LANES == 4

#define SOURCE_WORDS (SOURCE_CHANNELS * SAMPLE_BYTES)
#define TARGET_WORDS (TARGET_CHANNELS * SAMPLE_BYTES)

// A piece is the widest vector of words that divides a run.
#if SOURCE_WORDS % 4 == 0
typedef uint4 SourcePiece;
#elif SOURCE_WORDS % 2 == 0
typedef uint2 SourcePiece;
#else
typedef uint SourcePiece;
#endif

#if TARGET_WORDS % 4 == 0
typedef uint4 TargetPiece;
#elif TARGET_WORDS % 2 == 0
typedef uint2 TargetPiece;
#else
typedef uint TargetPiece;
#endif

#define SOURCE_PIECES (4 * SOURCE_WORDS / (int)sizeof(SourcePiece))
#define TARGET_PIECES (4 * TARGET_WORDS / (int)sizeof(TargetPiece))

typedef union {
  SourcePiece pieces[SOURCE_PIECES];
  uint words[SOURCE_WORDS];
} SourceRun;

typedef union {
  TargetPiece pieces[TARGET_PIECES];
  uint words[TARGET_WORDS];
} TargetRun;

INLINE int byte_of(uint word, int index) {
#if HAS_PTX && defined(YUV_PLANES)
  // One instruction in place of a shift and a mask. It is for the frames' kernels, which use the
  // result's bits as a float; see RAW_FLOATS.
  __asm__("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "r"(0x4440 + index));
  return word;
#else
  return word >> 8 * index & 255;
#endif
}

INLINE VALUE sample_of(const SourceRun* in, int pixel, int channel) {
  const int byte = (pixel * SOURCE_CHANNELS + min(channel, SOURCE_CHANNELS - 1)) * SAMPLE_BYTES;
#if IS_FLOAT
  return as_float(in->words[byte / 4]);
#elif SAMPLE_BYTES == 1
  return byte_of(in->words[byte / 4], byte % 4);
#else
  return in->words[byte / 4] >> 8 * (byte % 4) & SAMPLE_MAX;
#endif
}

INLINE Values channel_of(const SourceRun* in, int channel) {
  return (Values)(sample_of(in, 0, channel), sample_of(in, 1, channel), sample_of(in, 2, channel),
                  sample_of(in, 3, channel));
}

INLINE Pixels load_pixels(global const uchar* from, Run run) {
  SourceRun in;
  if (run.regular) {
#pragma unroll
    for (int i = 0; i < SOURCE_PIECES; ++i) {
      in.pieces[i] = ((global const SourcePiece*)from)[i];
    }
  } else if (run.count == LANES && (size_t)from % 4 == 0) {
#pragma unroll
    for (int i = 0; i < SOURCE_WORDS; ++i) {
      in.words[i] = ((global const uint*)from)[i];
    }
  } else {
#pragma unroll
    for (int i = 0; i < SOURCE_WORDS; ++i) {
      uint word = 0;
#pragma unroll
      for (int byte = 0; byte < 4; ++byte) {
        if ((4 * i + byte) / SOURCE_WORDS < run.count) {
          word |= (uint)from[4 * i + byte] << 8 * byte;
        }
      }
      in.words[i] = word;
    }
  }
  const Pixels p = {channel_of(&in, 0), channel_of(&in, 1), channel_of(&in, 2),
                    SOURCE_CHANNELS == 4 ? channel_of(&in, 3) : (Values)(SAMPLE_MAX)};
  return p;
}

#if STORE_SATURATES

// Shifts `word` up by two bytes, and puts the two values below it, saturated.
INLINE uint with_two_bytes(uint word, int high, int low) {
  __asm__("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(high), "r"(low));
  return word;
}

INLINE TargetRun interleave(Pixels p) {
  const int samples[LANES][4] = {{p.x.s0, p.y.s0, p.z.s0, p.w.s0},
                                 {p.x.s1, p.y.s1, p.z.s1, p.w.s1},
                                 {p.x.s2, p.y.s2, p.z.s2, p.w.s2},
                                 {p.x.s3, p.y.s3, p.z.s3, p.w.s3}};
#define BYTE(i) samples[(i) / TARGET_CHANNELS][(i) % TARGET_CHANNELS]
  TargetRun out;
#pragma unroll
  for (int i = 0; i < TARGET_WORDS; ++i) {
    const uint upper = with_two_bytes(0, BYTE(4 * i + 3), BYTE(4 * i + 2));
    out.words[i] = with_two_bytes(upper, BYTE(4 * i + 1), BYTE(4 * i));
  }
  return out;
}

#else

INLINE void put_channel(TargetRun* out, int channel, Values values) {
  const uint4 bits = as_uint4(values);
  const uint each[] = {bits.s0, bits.s1, bits.s2, bits.s3};
#pragma unroll
  for (int pixel = 0; pixel < LANES; ++pixel) {
    const int byte = (pixel * TARGET_CHANNELS + channel) * SAMPLE_BYTES;
    out->words[byte / 4] += each[pixel] << 8 * (byte % 4);
  }
}

INLINE TargetRun interleave(Pixels p) {
  const Values channels[] = {p.x, p.y, p.z, p.w};
  TargetRun out;
#pragma unroll
  for (int i = 0; i < TARGET_WORDS; ++i) {
    out.words[i] = 0;
  }
#pragma unroll
  for (int channel = 0; channel < TARGET_CHANNELS; ++channel) {
    put_channel(&out, channel, channels[channel]);
  }
  return out;
}

#endif

// Loads subsampled chroma: one byte for every two pixels of the run.
INLINE HalfInts load_half(global const uchar* from, Run run) {
  return (HalfInts)(from[0], run.count == LANES ? from[1] : 0);
}

INLINE void store_half(global uchar* to, Run run, HalfInts values) {
  if (run.regular) {
    *(global ushort*)to = values.s0 | values.s1 << 8;
    return;
  }
  to[0] = values.s0;
  if (run.count == LANES) {
    to[1] = values.s1;
  }
}

#endif
