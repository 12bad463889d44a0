// The vocabulary of the colour kernels. The .cl files of this folder are one program, in the order
// that launch.cpp gives, and it is built with:
//
//   FORMULA                            the function that converts a run of pixels
//   SAMPLE_BYTES                       1, 2 or 4, which is float
//   SOURCE_CHANNELS, TARGET_CHANNELS
//   SOURCE_LAYOUT, TARGET_LAYOUT       see below
//   LANES                              pixels in a run: 16 in the CPU's shape, 4 in the GPU's
//   TILE_WIDTH, TILE_HEIGHT            see tiles.cl
//   EXCEEDS_CACHE                      1 if the target will not stay in a CPU's cache anyway
//   KNOWN_OPTIONS                      if given, it stands for the kernel's last argument
//
// A run is LANES neighbouring pixels of a row, held as a vector for each channel.

#ifndef __ENDIAN_LITTLE__
#error "the colour kernels need a little-endian device"
#endif

// As `Layout` in recipes.hpp.
#define INTERLEAVED 0
#define PAIRS 1
#define SEMI_PLANAR 2
#define PLANAR 3
#define MOSAIC 4

// As `Option` in recipes.hpp.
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

#if SAMPLE_BYTES == 1
#define SAMPLE uchar
#define VALUE int
#define TOP 255
#define MIDDLE 128
#elif SAMPLE_BYTES == 2
#define SAMPLE ushort
#define VALUE int
#define TOP 65535
#define MIDDLE 32768
#else
#define SAMPLE float
#define VALUE float
#define TOP 1.0f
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

// Sizes are the picture's, which for 4:2:0 is the luma plane's.
typedef struct {
  global const uchar* source;
  Offset source_step;
  global uchar* target;
  Offset target_step;
  uint width, height, options;
} Job;

typedef struct {
  uint x, y;
  int count;     // of the pixels that exist, from 1 to LANES
  bool regular;  // known when compiling to be whole, aligned, and off a mosaic's top and bottom
} Run;

#if LANES == 16
typedef int8 HalfInts;
#define LANE_NUMBERS (Ints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define EACH_TWICE(v) (v).s0011223344556677
#define FROM_LEFT(v, first) (Ints)(first, (v).s012, (v).s3456, (v).s789abcde)
#define FROM_RIGHT(v, last) (Ints)((v).s12345678, (v).s9abc, (v).sdef, last)
#else
typedef int2 HalfInts;
#define LANE_NUMBERS (Ints)(0, 1, 2, 3)
#define EACH_TWICE(v) (v).s0011
#define FROM_LEFT(v, first) (Ints)(first, (v).s012)
#define FROM_RIGHT(v, last) (Ints)((v).s123, last)
#endif

// The CPU drivers' convert_* functions go lane by lane, and do not always come out as vector code.
#if LANES == 16 && defined(__clang__)
#define CONVERT(type, v) __builtin_convertvector(v, type)
#else
#define CONVERT(type, v) JOIN(convert_, type)(v)
#endif

// NVIDIA documents its native_divide as good to 2 ulp, for divisors within 2^-126 and 2^126.
#ifdef __NV_CL_C_VERSION
#define DIVIDE(a, b) native_divide((Floats)(a), b)
#else
#define DIVIDE(a, b) ((a) / (b))
#endif

INLINE Floats to_floats(Values v) {
  return CONVERT(VECTOR(float), v);
}

// For magnitudes below 2^22. The addition does the rounding, at a fraction of a conversion's cost.
INLINE Ints nearest(Floats v) {
  return VECTOR(as_int)(v + 0x1.8p23f) - as_int(0x1.8p23f);
}

INLINE Pixels opaque(Values x, Values y, Values z) {
  const Pixels p = {x, y, z, (Values)(TOP)};
  return p;
}

// From the order in memory to red, green and blue, or back.
INLINE Pixels ordered(Pixels p, uint options) {
  const Pixels swapped = {p.z, p.y, p.x, p.w};
  if (options & BLUE_FIRST) {
    p = swapped;
  }
  return p;
}

// With these one formula serves every depth: weights have `bits` fractional bits, or are floats.
#if IS_FLOAT
#define WEIGHT(value, bits) (value)
#define DESCALE(v, bits) (v)
#define SATURATE(v) (v)
#define TO_SAMPLES(v) (v)
#else
#define WEIGHT(value, bits) (int)((value) * (1 << (bits)) + ((value) < 0 ? -0.5f : 0.5f))
#define DESCALE(v, bits) (((v) + (1 << ((bits)-1))) >> (bits))
#define SATURATE(v) min(max(v, (Ints)(0)), (Ints)(TOP))
// Of floats that round to a value within the range.
#define TO_SAMPLES(v) (VECTOR(as_int)((v) + 0x1.8p23f) & TOP)
#endif
