// What the two kernels for video frames share: their arguments, and the loads and stores of YUV
// planes. SAMPLE_BYTES and the channel counts describe one plane of the RGB side. Their programs are
// also built with:
//
//   RGB_PLANES                         1 or 3
//   YUV_PLANES                         1 for packed 4:2:2, 2 for semi-planar, 3 for planar
//   CODE_BYTES                         1 for 8 bits, 2 for 10
//   CODE_SHIFT                         the unused low bits of each code
//   LUMA_BYTE                          of packed 4:2:2: which of a pixel's two bytes is its luma
//   SHARED_COLUMNS, SHARED_ROWS        the pixels that share one chroma sample: 1 or 2
//   INTERPOLATES                       0 if chroma is repeated
//
// The RGB channels are in their order in memory, and the host has put that into the weights. From
// RGB, U stands for whichever chroma comes first in memory. To RGB, V is the chroma on which the
// first channel depends, and U that of the third.

// These mirror `FrameOption` in frame_launch.cpp. With none of the first three, chroma is centred.
#define SITED_LEFT 1
#define SITED_TOP 2
#define SITED_BOTTOM 4
#define IS_SCALED 8
#define V_COMES_FIRST 16

// A unit is the 1, 2 or 4 bytes from one sample of a component to its next. A sample is some of its
// unit's bits.
#define CODE_MAX (CODE_BYTES == 1 ? 255 : 1023)
#define LUMA_UNIT (YUV_PLANES == 1 ? 2 : CODE_BYTES)
#define CHROMA_UNIT (YUV_PLANES == 1 ? 4 : YUV_PLANES == 2 ? 2 * CODE_BYTES : CODE_BYTES)
#define LUMA_SHIFT (CODE_SHIFT + 8 * LUMA_BYTE)
#define U_SHIFT (YUV_PLANES == 1 ? 8 - LUMA_SHIFT : CODE_SHIFT)
#define V_SHIFT (U_SHIFT + (YUV_PLANES == 3 ? 0 : 4 * CHROMA_UNIT))
#define U_PLANE (YUV_PLANES == 1 ? 0 : 1)
#define V_PLANE (YUV_PLANES - 1)

#define TARGET_PLANES RGB_PLANES

typedef HALF_VECTOR(float) HalfFloats;

// On NVIDIA's GPUs these kernels would be bound by converting samples to floats. But the bits of a
// small integer are also a subnormal float, 2^-149 times its value, which those GPUs multiply at
// full speed. A first factor of LIFT makes that a normal float, of SCALE times the value. All are
// powers of two, so they round nothing.
#define RAW_FLOATS(type, integers, are_bits) \
  ((are_bits) ? JOIN(as_, type)(integers) : CONVERT(type, integers))
#define LIFT(are_bits) ((are_bits) ? 0x1p120f : 1)
#define SCALE(are_bits) ((are_bits) ? 0x1p-29f : 1)

// The units that hold one component of a run's chroma in one row, and the next on either side.
typedef struct {
#if SHARED_COLUMNS == 1
  Ints own;
#else
  HalfInts own;
#endif
  int2 sides;
} ChromaRow;

// A run of YUV pixels as it was loaded. It lies between two rows of chroma, and `far_share` is the
// weight of the further one.
typedef struct {
  Ints luma;
  ChromaRow near_u, far_u, near_v, far_v;
  float far_share;
} Input;

// Each output is a row of `weights` times the inputs, plus its `bias`. From RGB, a row's outer
// weights are relative to its middle one. `low` and `high` limit the RGB side.
typedef struct {
  float weights[9];  // by rows; Rusticl gives a struct with a nested array the wrong size
  float bias[3];
  // To RGB these are subtracted from the inputs, or are 0 where the bias includes them.
  float luma_zero, chroma_zero;
  float low[3], high[3];
} Coefficients;

// This mirrors the struct in frame_launch.cpp. The YUV planes come before the RGB planes.
typedef struct {
  Offset offsets[6], pitches[6];
  Coefficients coefficients;
} FrameArguments;

typedef struct {
  global uchar* first;
  Offset pitch;
} Plane;

typedef struct {
  Plane yuv[3], rgb[3];
  Coefficients coefficients;
  uint width, height, options;
} Job;

#ifdef KNOWN_OPTIONS
#define OPTIONS KNOWN_OPTIONS
#else
#define OPTIONS options
#endif

#define FRAME_PARAMETERS                                                                   \
  global uchar *yuv0, global uchar *yuv1, global uchar *yuv2, global uchar *rgb0,          \
      global uchar *rgb1, global uchar *rgb2, FrameArguments given, uint width, uint height, \
      uint options
#define PLANE(buffer, i) {buffer + given.offsets[i], given.pitches[i]}
#define FRAME_JOB                                                                       \
  {{PLANE(yuv0, 0), PLANE(yuv1, 1), PLANE(yuv2, 2)},                                    \
   {PLANE(rgb0, 3), PLANE(rgb1, 4), PLANE(rgb2, 5)}, given.coefficients, width, height, OPTIONS}

INLINE global uchar* address_in(Plane plane, uint x, uint y, int unit) {
  return plane.first + y * plane.pitch + (size_t)x * unit;
}

INLINE bool is_aligned(Plane plane, uint bytes) {
  return ((size_t)plane.first | plane.pitch) % bytes == 0;
}

// Whether a GPU may load and store each plane's runs as vectors.
INLINE bool planes_are_aligned(Job job) {
  const uint chroma = LANES / SHARED_COLUMNS * CHROMA_UNIT;
  const uint rgb = (SOURCE_CHANNELS == 3 || SOURCE_CHANNELS == 1 ? 4 : 16) * SAMPLE_BYTES;
  bool aligned = is_aligned(job.yuv[0], LANES * LUMA_UNIT) &&
                 is_aligned(job.yuv[U_PLANE], chroma) && is_aligned(job.yuv[V_PLANE], chroma);
#pragma unroll
  for (int plane = 0; plane < RGB_PLANES; ++plane) {
    aligned = aligned && is_aligned(job.rgb[plane], min(rgb, 16U));
  }
  return aligned;
}

// On a CPU a vector may be unaligned, and loops over single units are rare and stay small. On a GPU
// they are unrolled, so that their arrays stay in registers.
#if LANES == 16
#define VECTOR_AT(type, address) ((global struct __attribute__((packed)) { type value; }*)(address))->value
#define IS_ONE_VECTOR(run) ((run).count == LANES)
#define FOR_EACH_UNIT _Pragma("nounroll") for
#define AT_LEAST(v, low) ((v) > (low) ? (v) : (low))
#define AT_MOST(v, high) ((v) < (high) ? (v) : (high))
#else
#define VECTOR_AT(type, address) *(global type*)(address)
#define IS_ONE_VECTOR(run) (run).regular
#define FOR_EACH_UNIT _Pragma("unroll") for
#define AT_LEAST(v, low) fmax(v, low)
#define AT_MOST(v, high) fmin(v, high)
#endif

// NaN gives `low`.
INLINE Floats limited(Floats v, float low, float high) {
  v = AT_LEAST(v, (Floats)(low));
  return AT_MOST(v, (Floats)(high));
}

INLINE int load_unit(global const uchar* from, int unit, Run run) {
  if (IS_ONE_VECTOR(run)) {
    return unit == 1 ? *from : unit == 2 ? VECTOR_AT(ushort, from) : VECTOR_AT(int, from);
  }
  return from[0] | (unit > 1 ? from[1] << 8 : 0) | (unit > 2 ? (from[2] | from[3] << 8) << 16 : 0);
}

// Units that are `stride` bytes apart. Those past `count` repeat the last, which takes no branch.
INLINE Ints gather_units(global const uchar* from, int unit, int stride, int count, Run run) {
  int units[LANES];
  FOR_EACH_UNIT(int i = 0; i < LANES; ++i) {
    units[i] = load_unit(from + min(i, count - 1) * stride, unit, run);
  }
#if LANES == 16
  return vload16(0, units);
#else
  return (Ints)(units[0], units[1], units[2], units[3]);
#endif
}

INLINE void scatter_units(global uchar* to, int unit, int count, Ints values) {
#if LANES == 16
  int units[LANES];
  vstore16(values, 0, units);
#else
  const int units[] = {values.s0, values.s1, values.s2, values.s3};
#endif
  FOR_EACH_UNIT(int i = 0; i < LANES; ++i) {
    if (i < count) {
#pragma unroll
      for (int byte = 0; byte < unit; ++byte) {
        to[i * unit + byte] = units[i] >> 8 * byte;
      }
    }
  }
}

// A unit for each pixel of the run.
INLINE Ints load_units(global const uchar* from, int unit, Run run) {
  if (!IS_ONE_VECTOR(run)) {
    return gather_units(from, unit, unit, run.count, run);
  }
  return unit == 1 ? CONVERT(VECTOR(int), VECTOR_AT(VECTOR(uchar), from))
                   : CONVERT(VECTOR(int), VECTOR_AT(VECTOR(ushort), from));
}

INLINE void store_units(global uchar* to, int unit, Run run, Ints values) {
  if (!IS_ONE_VECTOR(run)) {
    scatter_units(to, unit, run.count, values);
  } else if (unit == 1) {
    VECTOR_AT(VECTOR(uchar), to) = CONVERT(VECTOR(uchar), values);
  } else {
    VECTOR_AT(VECTOR(ushort), to) = CONVERT(VECTOR(ushort), values);
  }
}

// A unit for every two pixels of the run, and one for an odd pixel at its end.
INLINE HalfInts load_shared_units(global const uchar* from, int unit, Run run) {
  if (!IS_ONE_VECTOR(run)) {
    return gather_units(from, unit, unit, (run.count + 1) / 2, run).lo;
  }
  return unit == 1   ? CONVERT(HALF_VECTOR(int), VECTOR_AT(HALF_VECTOR(uchar), from))
         : unit == 2 ? CONVERT(HALF_VECTOR(int), VECTOR_AT(HALF_VECTOR(ushort), from))
                     : VECTOR_AT(HalfInts, from);
}

INLINE void store_shared_units(global uchar* to, int unit, Run run, HalfInts values) {
  if (!IS_ONE_VECTOR(run)) {
    scatter_units(to, unit, (run.count + 1) / 2, (Ints)(values, values));
  } else if (unit == 1) {
    VECTOR_AT(HALF_VECTOR(uchar), to) = CONVERT(HALF_VECTOR(uchar), values);
  } else if (unit == 2) {
    VECTOR_AT(HALF_VECTOR(ushort), to) = CONVERT(HALF_VECTOR(ushort), values);
  } else {
    VECTOR_AT(HalfInts, to) = values;
  }
}
