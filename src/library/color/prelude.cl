// The types and macros that the colour programs share. launch.cpp and frame_launch.cpp say which
// files make up each program. All are built with:
//
//   SAMPLE_BYTES                       1, 2 or 4, which is float
//   SOURCE_CHANNELS, TARGET_CHANNELS
//   OFFSET_BITS                        64, or 32 on a device that has no 64-bit integers
//   LANES                              pixels in a run: 16 on a CPU, 4 on a GPU
//   TILE_WIDTH, TILE_HEIGHT            see tiles.cl
//   EXCEEDS_CACHE                      1 if the target will not stay in a CPU's cache anyway
//   NVIDIA_MAJOR                       the major compute capability, or 0 for another vendor
//   KNOWN_OPTIONS                      if given, it stands for the kernel's argument `options`
//
// A run is LANES neighbouring pixels of a row, held as a vector for each channel.

#ifndef __ENDIAN_LITTLE__
#error "the colour kernels need a little-endian device"
#endif

// These mirror `Option` in conversions.hpp.
#define BLUE_FIRST 1
#define V_FIRST 2
#define LUMA_SECOND 4
#define FIVE_GREEN_BITS 8
#define ANALOG_YUV 16
#define FULL_HUE 32
#define LINEAR_LIGHT 64
#define RED_IN_ODD_COLUMNS 128
#define RED_IN_ODD_ROWS 256
#define EDGE_AWARE 512

#define INLINE static inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VECTOR(name) JOIN(name, LANES)
#define IS_FLOAT (SAMPLE_BYTES == 4)
#define SOURCE_PIXEL_BYTES (SOURCE_CHANNELS * SAMPLE_BYTES)
#define TARGET_PIXEL_BYTES (TARGET_CHANNELS * SAMPLE_BYTES)
#define GROUP_WIDTH (LANES == 16 ? 1 : TILE_WIDTH / LANES)

#if defined(__NV_CL_C_VERSION) && LANES == 4
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

// AVX2 and NVIDIA's recent GPUs have instructions that saturate integers as they pack them into
// bytes. OpenCL C's saturating conversions do not reach them.
#if SAMPLE_BYTES == 1 &&                                                         \
    ((HAS_PTX && NVIDIA_MAJOR >= 8 && (TARGET_CHANNELS >= 3 || RGB_PLANES == 3)) || \
     (LANES == 16 && defined(__clang__) && defined(__AVX2__) && TARGET_CHANNELS >= 3))
#define STORE_SATURATES 1
#else
#define STORE_SATURATES 0
#endif

#if SAMPLE_BYTES == 1
#define SAMPLE uchar
#define VALUE int
#define SAMPLE_MAX 255
#define MIDDLE 128
#elif SAMPLE_BYTES == 2
#define SAMPLE ushort
#define VALUE int
#define SAMPLE_MAX 65535
#define MIDDLE 32768
#else
#define SAMPLE float
#define VALUE float
#define SAMPLE_MAX 1.0f
#define MIDDLE 0.5f
#endif

typedef VECTOR(int) Ints;
typedef VECTOR(uint) Uints;
typedef VECTOR(float) Floats;
typedef VECTOR(VALUE) Values;

typedef struct {
  Values x, y, z, w;
} Pixels;

// Not every device has 64-bit integers.
#if OFFSET_BITS == 64
typedef ulong Offset;
#else
typedef uint Offset;
#endif

typedef struct {
  uint x, y;
  int count;     // how many of the pixels lie within the image, from 1 to LANES
  bool regular;  // a constant: the run is whole, aligned, and not in a mosaic's first or last row
} Run;

#if LANES == 16
#define HALF_VECTOR(name) JOIN(name, 8)
#define LANE_NUMBERS (Ints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define EACH_TWICE(v) (v).s0011223344556677
#define ALTERNATE_LANES s08192a3b4c5d6e7f
#define FROM_LEFT(v, first) (Ints)(first, (v).s012, (v).s3456, (v).s789abcde)
#define FROM_RIGHT(v, last) (Ints)((v).s12345678, (v).s9abc, (v).sdef, last)
#else
#define HALF_VECTOR(name) JOIN(name, 2)
#define LANE_NUMBERS (Ints)(0, 1, 2, 3)
#define EACH_TWICE(v) (v).s0011
#define ALTERNATE_LANES s0213
#define FROM_LEFT(v, first) (Ints)(first, (v).s012)
#define FROM_RIGHT(v, last) (Ints)((v).s123, last)
#endif

typedef HALF_VECTOR(int) HalfInts;

#define ALTERNATE(type, even, odd) ((type)(even, odd)).ALTERNATE_LANES

// The CPU drivers' convert_* functions go lane by lane, and do not always come out as vector code.
#if LANES == 16 && defined(__clang__)
#define CONVERT(type, v) __builtin_convertvector(v, type)
#else
#define CONVERT(type, v) JOIN(convert_, type)(v)
#endif

#if HAS_PTX

// NVIDIA documents these approximations as good to 1 or 2 ulp. They flush subnormal numbers, which
// saves the three instructions with which the native_* functions rescale them.
#define PTX_FUNCTION(name, instruction)                                    \
  INLINE float JOIN(name, _of_one)(float v) {                              \
    __asm__(instruction ".approx.ftz.f32 %0, %0;" : "+f"(v));                  \
    return v;                                                              \
  }                                                                        \
  INLINE Floats name(Floats v) {                                           \
    return (Floats)(JOIN(name, _of_one)(v.s0), JOIN(name, _of_one)(v.s1),  \
                    JOIN(name, _of_one)(v.s2), JOIN(name, _of_one)(v.s3)); \
  }

PTX_FUNCTION(ptx_reciprocal, "rcp")
PTX_FUNCTION(ptx_log2, "lg2")
PTX_FUNCTION(ptx_exp2, "ex2")

// For divisors within 2^-126 and 2^126.
#define DIVIDE(a, b) ((a) * ptx_reciprocal(b))
#else
#define DIVIDE(a, b) ((a) / (b))
#endif

INLINE Floats to_floats(Values v) {
  return CONVERT(VECTOR(float), v);
}

// Rounds to the nearest integer, for magnitudes below 2^22. An addition does the rounding, which is
// much cheaper than a conversion.
INLINE Ints nearest(Floats v) {
  return VECTOR(as_int)(v + 0x1.8p23f) - as_int(0x1.8p23f);
}

INLINE Pixels opaque(Values x, Values y, Values z) {
  const Pixels p = {x, y, z, (Values)(SAMPLE_MAX)};
  return p;
}

// Converts between the channel order in memory and red, green, blue.
INLINE Pixels ordered(Pixels p, uint options) {
  const Pixels swapped = {p.z, p.y, p.x, p.w};
  if (options & BLUE_FIRST) {
    p = swapped;
  }
  return p;
}

// These let one formula serve every depth. Integer weights have `bits` fractional bits.
#if IS_FLOAT
#define WEIGHT(value, bits) (value)
#define DESCALE(v, bits) (v)
#define SATURATE(v) (v)
#define TO_SAMPLES(v) (v)
#else
#define WEIGHT(value, bits) (int)((value) * (1 << (bits)) + ((value) < 0 ? -0.5f : 0.5f))
#define DESCALE(v, bits) (((v) + (1 << ((bits)-1))) >> (bits))
// Only for a value that is stored next.
#define SATURATE(v) (STORE_SATURATES ? (v) : min(max(v, (Ints)(0)), (Ints)(SAMPLE_MAX)))
// The floats must round to values within the samples' range.
#define TO_SAMPLES(v) (VECTOR(as_int)((v) + 0x1.8p23f) & SAMPLE_MAX)
#endif
