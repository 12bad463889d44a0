// The memory layouts of OpenCV's codes. Each source layout has its own read_run, which gives a
// formula whole pixels: Y, U and V for a subsampled layout, and red, green and blue, each times
// four, for a Bayer mosaic. Their program is also built with:
//
//   FORMULA                            the function that converts a run of pixels
//   SOURCE_LAYOUT, TARGET_LAYOUT       see below
//   TABLE                              what the formula takes as a third argument, if anything

// These mirror `Layout` and `Table` in conversions.hpp.
#define INTERLEAVED 0
#define PAIRS 1
#define SEMI_PLANAR 2
#define PLANAR 3
#define MOSAIC 4
#define WIDE_MOSAIC 5
#define NO_TABLE 0
#define LIGHT_TABLE 1
#define OPENCV_LAB_TABLE 2

#define SHARED_ROWS (SOURCE_LAYOUT == SEMI_PLANAR || SOURCE_LAYOUT == PLANAR ? 2 : 1)
#define TARGET_PLANES 1

typedef Pixels Input;

// Sizes are the picture's, which for 4:2:0 is the luma plane's.
typedef struct {
  global const uchar* source;
  Offset source_step;
  global uchar* target;
  Offset target_step;
  uint width, height, options;
#if TABLE == LIGHT_TABLE
  local const float* table;
#elif TABLE == OPENCV_LAB_TABLE
  global const ushort* table;
#endif
} Job;

INLINE global const uchar* source_at(Job job, uint x, uint y) {
  return job.source + y * job.source_step + (size_t)x * SOURCE_PIXEL_BYTES;
}

INLINE global uchar* target_at(Job job, uint x, uint y) {
  return job.target + y * job.target_step + (size_t)x * TARGET_PIXEL_BYTES;
}

INLINE global uchar* plane_at(Job job, int plane, uint x, uint y) {
  return target_at(job, x, y);
}

// The two chroma planes follow the luma. Their rows are half as wide, so two share a row.
INLINE Offset planar_offset(Job job, Offset step, Run run, bool is_v) {
  const bool second = is_v != ((job.options & V_FIRST) != 0);
  const uint row = run.y / 2 + (second ? job.height / 2 : 0);
  return (job.height + row / 2) * step + row % 2 * (job.width / 2) + run.x / 2;
}

// Writes a run's chroma, if the target keeps that in planes of its own.
INLINE void write_chroma(Job job, Run run, Pixels yuv) {
#if TARGET_LAYOUT == PLANAR
  // A 2x2 block takes the chroma of its top left pixel.
  if (run.y % 2 == 0) {
    store_half(job.target + planar_offset(job, job.target_step, run, false), run, yuv.y.even);
    store_half(job.target + planar_offset(job, job.target_step, run, true), run, yuv.z.even);
  }
#endif
}

INLINE bool is_red_row(Job job, uint y) {
  return (y & 1) == ((job.options & RED_IN_ODD_ROWS) != 0);
}

// A mask of the run's pixels at which a Bayer mosaic has green.
INLINE Ints green_sites(Job job, Run run) {
  const int parity = is_red_row(job, run.y) != ((job.options & RED_IN_ODD_COLUMNS) != 0);
  return ((LANE_NUMBERS ^ (int)run.x) & 1) == parity;
}

#if SOURCE_LAYOUT == PAIRS || SOURCE_LAYOUT == SEMI_PLANAR

INLINE Pixels with_chroma(Ints luma, Ints alternating, uint options) {
  const HalfInts u = options & V_FIRST ? alternating.odd : alternating.even;
  const HalfInts v = options & V_FIRST ? alternating.even : alternating.odd;
  return opaque(luma, EACH_TWICE(u), EACH_TWICE(v));
}

#endif

#if SOURCE_LAYOUT == INTERLEAVED

INLINE Pixels read_run(Job job, Run run) {
  return load_pixels(source_at(job, run.x, run.y), run);
}

#elif SOURCE_LAYOUT == PAIRS

INLINE Pixels read_run(Job job, Run run) {
  const Pixels p = load_pixels(source_at(job, run.x, run.y), run);
  const bool luma_second = job.options & LUMA_SECOND;
  return with_chroma(luma_second ? p.y : p.x, luma_second ? p.x : p.y, job.options);
}

#elif SOURCE_LAYOUT == SEMI_PLANAR

INLINE Pixels read_run(Job job, Run run) {
  return with_chroma(load_pixels(source_at(job, run.x, run.y), run).x,
                     load_pixels(source_at(job, run.x, job.height + run.y / 2), run).x,
                     job.options);
}

#elif SOURCE_LAYOUT == PLANAR

INLINE Pixels read_run(Job job, Run run) {
  const HalfInts u = load_half(job.source + planar_offset(job, job.source_step, run, false), run);
  const HalfInts v = load_half(job.source + planar_offset(job, job.source_step, run, true), run);
  return opaque(load_pixels(source_at(job, run.x, run.y), run).x, EACH_TWICE(u), EACH_TWICE(v));
}

#elif SOURCE_LAYOUT == MOSAIC

typedef struct {
  Ints centre;
  Ints left, right;
} MosaicRow;

INLINE int sample_at(Job job, uint x, uint y) {
  global const uchar* bytes = source_at(job, x, y);
  return SAMPLE_BYTES == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
}

// A neighbour outside the picture may have any value: only border pixels use it, and those are
// replaced.
INLINE MosaicRow read_mosaic_row(Job job, Run run, uint y) {
  MosaicRow row;
  row.centre = load_pixels(source_at(job, run.x, y), run).x;
  row.left = FROM_LEFT(row.centre, sample_at(job, max(run.x, 1U) - 1, y));
  row.right = FROM_RIGHT(row.centre, sample_at(job, min(run.x + LANES, job.width - 1), y));
  return row;
}

INLINE Ints with_border(Ints v, Job job, Run run) {
  const Ints x = LANE_NUMBERS + (int)run.x;
  return x == 0 ? FROM_RIGHT(v, 0) : x == (int)job.width - 1 ? FROM_LEFT(v, 0) : v;
}

// A pixel on the border repeats its inner neighbour, as in OpenCV.
INLINE Pixels read_run(Job job, Run run) {
  if (!run.regular) {
    run.y = clamp(run.y, 1U, job.height - 2);
    if (run.x == job.width - 1) {
      run.x -= 1;
      run.count = 2;
    }
  }
  const MosaicRow above = read_mosaic_row(job, run, run.y - 1);
  const MosaicRow here = read_mosaic_row(job, run, run.y);
  const MosaicRow below = read_mosaic_row(job, run, run.y + 1);
  const Ints across = here.left + here.right;
  const Ints down = above.centre + below.centre;
  const Ints corners = above.left + above.right + below.left + below.right;
  Ints around = across + down;
  if (job.options & EDGE_AWARE) {
    around = 2 * (abs(here.left - here.right) > abs(above.centre - below.centre) ? down : across);
  }

  const bool red_row = is_red_row(job, run.y);
  const Ints on_green = green_sites(job, run);
  const Ints of_this_row = on_green ? 2 * across : 4 * here.centre;
  const Ints of_other_rows = on_green ? 2 * down : corners;
  Pixels p = opaque(red_row ? of_this_row : of_other_rows, on_green ? 4 * here.centre : around,
                    red_row ? of_other_rows : of_this_row);
  if (run.x == 0 || run.x + LANES >= job.width) {
    p = opaque(with_border(p.x, job, run), with_border(p.y, job, run), with_border(p.z, job, run));
  }
  return p;
}

#endif
