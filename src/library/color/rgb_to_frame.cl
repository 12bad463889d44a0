// The kernel from RGB to a YUV frame. Its unit of work is a block: a run in each of the rows that
// share their chroma. A chroma sample is that of the weighted mean of the pixels around it. Along
// each axis the weights are 1/2, 1/2 for a sample between two pixels, and 1/4, 1/2, 1/4 for one that
// lies on a pixel. A pixel beyond the picture's edge is the last one again.

// Whether samples' bits serve as floats; see RAW_FLOATS.
#define USES_BITS (HAS_PTX && !IS_FLOAT)

// These structs hold no arrays, which NVIDIA's compiler would leave in memory.
typedef struct {
  Floats run;
  float left;  // the pixel before the run, if chroma is sited left
} Channel;

typedef struct {
  Channel first, second, third;
} RgbRow;

typedef struct {
  Ints luma, lower_luma;
#if SHARED_COLUMNS == 1
  Ints u, v;
#else
  HalfInts u, v;
#endif
} Block;

INLINE Channel read_channel(Job job, Run run, uint y, int index) {
  const int place = RGB_PLANES == 3 ? 0 : index;
  global const uchar* first =
      address_in(job.rgb[RGB_PLANES == 3 ? index : 0], run.x, y, SOURCE_PIXEL_BYTES);
  Channel channel = {0, 0};
  if (IS_ONE_VECTOR(run)) {
    const Pixels p = load_pixels(first, run);
    const Values samples = place == 0 ? p.x : place == 1 ? p.y : p.z;
    channel.run = RAW_FLOATS(VECTOR(float), samples, USES_BITS);
  } else {
    // load_pixels would branch for each byte, and Rusticl would take a minute over all of those.
    const Ints bits = gather_units(first + place * SAMPLE_BYTES, SAMPLE_BYTES, SOURCE_PIXEL_BYTES,
                                   run.count, run);
    channel.run = RAW_FLOATS(VECTOR(float), bits, IS_FLOAT || USES_BITS);
  }
  if (SHARED_COLUMNS == 2 && (job.options & SITED_LEFT)) {
    const int before = run.x > 0 ? SOURCE_PIXEL_BYTES : 0;
    int bits = load_unit(first - before + place * SAMPLE_BYTES, SAMPLE_BYTES, run);
#if LANES == 4
    if (run.regular && SOURCE_PIXEL_BYTES == 3) {
      // One aligned word holds all three channels.
      const uint word = load_unit(first - (run.x > 0 ? 4 : 0), 4, run);
      bits = byte_of(word, place + (run.x > 0));
    }
#endif
    channel.left = IS_FLOAT || USES_BITS ? as_float(bits) : (float)bits;
  }
  if (IS_FLOAT) {
    const float low = job.coefficients.low[index], high = job.coefficients.high[index];
    channel.run = limited(channel.run, low, high);
    channel.left = limited((Floats)(channel.left), low, high).s0;
  }
  return channel;
}

INLINE RgbRow read_row(Job job, Run run, uint y) {
  const RgbRow row = {read_channel(job, run, y, 0), read_channel(job, run, y, 1),
                      read_channel(job, run, y, 2)};
  return row;
}

// The sums below stand for means. It costs less to divide the matrix than each pixel.

INLINE Channel sum_of_channels(float weight, Channel a, Channel b) {
  const Channel sum = {weight * a.run + b.run, weight * a.left + b.left};
  return sum;
}

// `weight` is that of `a`, and `b` has 1.
INLINE RgbRow sum_of(float weight, RgbRow a, RgbRow b) {
  const RgbRow sum = {sum_of_channels(weight, a.first, b.first),
                      sum_of_channels(weight, a.second, b.second),
                      sum_of_channels(weight, a.third, b.third)};
  return sum;
}

// Each sum is in both halves of the result, for U and for V.
INLINE Floats subsampled(Job job, Channel channel) {
  const HalfFloats even = channel.run.even, odd = channel.run.odd;
#if LANES == 16
  const HalfFloats before = (HalfFloats)(channel.left, odd.s012, odd.s3456);
#else
  const HalfFloats before = (HalfFloats)(channel.left, odd.s0);
#endif
  const HalfFloats sum = job.options & SITED_LEFT ? 2 * even + (before + odd) : even + odd;
  return (Floats)(sum, sum);
}

// The low half of the result is the component `low` of Y, U and V, and the high half is `high`.
INLINE Ints codes_of(Job job, int low, int high, float sum_to_mean, Floats first, Floats second,
                     Floats third) {
#define BY_HALVES(array, step) \
  (Floats)((HalfFloats)((array)[step * low]), (HalfFloats)((array)[step * high]))
  const Coefficients c = job.coefficients;
  const float lift = LIFT(USES_BITS);
  const Floats lifted = lift * second;
  const Floats sum = BY_HALVES(c.weights, 3) * lift * first +
                     (BY_HALVES(c.weights + 2, 3) * lift * third + lifted);
  const Floats gain = BY_HALVES(c.weights + 1, 3) * (sum_to_mean / SCALE(USES_BITS));
#if IS_FLOAT
  return nearest(limited(gain * sum + BY_HALVES(c.bias, 1), 0, CODE_MAX));
#else
  // The bias is an integer, so this one addition also rounds, as in `nearest`.
  const Ints codes =
      VECTOR(as_int)(gain * sum + (BY_HALVES(c.bias, 1) + 0x1.8p23f)) - as_int(0x1.8p23f);
  // Only full-range chroma can leave the range, by half a code.
  return low == 0 ? codes : min(codes, (Ints)(CODE_MAX));
#endif
}

INLINE Ints component_of(Job job, RgbRow row, int component) {
  return codes_of(job, component, component, 1, row.first.run, row.second.run, row.third.run);
}

INLINE Block convert_block(Job job, Run run) {
  Block block;
  RgbRow row = read_row(job, run, run.y);
  block.luma = block.lower_luma = component_of(job, row, 0);
#if SHARED_ROWS == 2
  const uint last = job.height - 1;
  const RgbRow upper = row;
  const RgbRow lower = read_row(job, run, run.regular ? run.y + 1 : min(run.y + 1, last));
  block.lower_luma = component_of(job, lower, 0);
  if (job.options & (SITED_TOP | SITED_BOTTOM)) {
    const bool is_top = job.options & SITED_TOP;
    const RgbRow outer = read_row(job, run, is_top ? max(run.y, 1U) - 1 : min(run.y + 2, last));
    if (is_top) {
      row = sum_of(2, upper, sum_of(1, outer, lower));
    } else {
      row = sum_of(2, lower, sum_of(1, upper, outer));
    }
  } else {
    row = sum_of(1, upper, lower);
  }
#endif
#if SHARED_COLUMNS == 1
  block.u = component_of(job, row, 1);
  block.v = component_of(job, row, 2);
#else
  const float of_rows =
      SHARED_ROWS == 1 ? 1 : job.options & (SITED_TOP | SITED_BOTTOM) ? 0.25f : 0.5f;
  const float of_columns = job.options & SITED_LEFT ? 0.25f : 0.5f;
  const Ints both = codes_of(job, 1, 2, of_rows * of_columns, subsampled(job, row.first),
                             subsampled(job, row.second), subsampled(job, row.third));
  block.u = both.lo;
  block.v = both.hi;
#endif
  return block;
}

INLINE void write_block(Job job, Run run, Block block) {
  const uint x = run.x / SHARED_COLUMNS, y = run.y / SHARED_ROWS;
  global uchar* u = address_in(job.yuv[U_PLANE], x, y, CHROMA_UNIT);
  global uchar* v = address_in(job.yuv[V_PLANE], x, y, CHROMA_UNIT);
#if YUV_PLANES == 1
  // The last pair of an odd width has its one luma twice.
  const HalfInts even = block.luma.even, odd = block.luma.odd;
  store_shared_units(u, CHROMA_UNIT, run,
                     (even | odd << 16) << LUMA_SHIFT | block.u << U_SHIFT | block.v << V_SHIFT);
#else
  global uchar* luma = address_in(job.yuv[0], run.x, run.y, LUMA_UNIT);
  store_units(luma, LUMA_UNIT, run, block.luma << LUMA_SHIFT);
  if (SHARED_ROWS == 2 && (run.regular || run.y + 1 < job.height)) {
    store_units(luma + job.yuv[0].pitch, LUMA_UNIT, run, block.lower_luma << LUMA_SHIFT);
  }
#if YUV_PLANES == 2
  store_shared_units(u, CHROMA_UNIT, run, block.u << U_SHIFT | block.v << V_SHIFT);
#elif SHARED_COLUMNS == 2
  store_shared_units(u, CHROMA_UNIT, run, block.u);
  store_shared_units(v, CHROMA_UNIT, run, block.v);
#else
  store_units(u, CHROMA_UNIT, run, block.u);
  store_units(v, CHROMA_UNIT, run, block.v);
#endif
#endif
}

INLINE void convert_and_write(Job job, uint x, uint y, int count) {
  const Run run = {x, y, count, false};
  write_block(job, run, convert_block(job, run));
}

// The tiles are those of tiles.cl. A run of each plane is one store, so none needs local memory.
kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, 1, 1))) void convert_frame(
    FRAME_PARAMETERS) {
  const Job job = FRAME_JOB;
  const uint left = get_group_id(0) * TILE_WIDTH + get_local_id(0) * LANES;
  const uint top = get_group_id(1) * TILE_HEIGHT;
  const uint bottom = min(top + TILE_HEIGHT, height);
#if LANES == 16
  const uint right = min(left + TILE_WIDTH, width);
  for (uint y = top; y < bottom; y += SHARED_ROWS) {
    uint x = left;
    for (; x + LANES <= right; x += LANES) {
      convert_and_write(job, x, y, LANES);
    }
    if (x < right) {
      convert_and_write(job, x, y, (right - x) % LANES);
    }
  }
#else
  if (planes_are_aligned(job) && left + LANES <= width && top + TILE_HEIGHT <= height) {
    // All of a work-item's loads are issued before its first store.
    Block blocks[TILE_HEIGHT / SHARED_ROWS];
#pragma unroll
    for (int i = 0; i < TILE_HEIGHT / SHARED_ROWS; ++i) {
      const Run run = {left, top + i * SHARED_ROWS, LANES, true};
      blocks[i] = convert_block(job, run);
    }
#pragma unroll
    for (int i = 0; i < TILE_HEIGHT / SHARED_ROWS; ++i) {
      const Run run = {left, top + i * SHARED_ROWS, LANES, true};
      write_block(job, run, blocks[i]);
    }
  } else if (left < width) {
#pragma unroll 1
    for (uint y = top; y < bottom; y += SHARED_ROWS) {
      convert_and_write(job, left, y, min(width - left, (uint)LANES));
    }
  }
#endif
}
