// The kernel from RGB to a YUV frame. Its unit of work is a block: a run in each of the rows that
// share their chroma. A chroma sample is that of the weighted mean of the pixels around it. Along
// each axis the weights are 1/2, 1/2 for a sample between two pixels, and 1/4, 1/2, 1/4 for one that
// lies on a pixel. A pixel beyond the picture's edge is the last one again.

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
    channel.run = to_floats(place == 0 ? p.x : place == 1 ? p.y : p.z);
  } else {
    // load_pixels would branch for each byte, and Rusticl would take a minute over all of those.
    const Ints bits = gather_units(first + place * SAMPLE_BYTES, SAMPLE_BYTES, SOURCE_PIXEL_BYTES,
                                   run.count, run);
    channel.run = to_floats(JOIN(as_, VECTOR(VALUE))(bits));
  }
  if (SHARED_COLUMNS == 2 && (job.options & SITED_LEFT)) {
    const int before = run.x > 0 ? SOURCE_PIXEL_BYTES : 0;
    const int bits = load_unit(first - before + place * SAMPLE_BYTES, SAMPLE_BYTES, run);
    channel.left = IS_FLOAT ? as_float(bits) : (float)bits;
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

INLINE Channel mean_of_channels(Channel a, Channel b) {
  const Channel mean = {0.5f * (a.run + b.run), 0.5f * (a.left + b.left)};
  return mean;
}

INLINE RgbRow mean_of(RgbRow a, RgbRow b) {
  const RgbRow mean = {mean_of_channels(a.first, b.first), mean_of_channels(a.second, b.second),
                       mean_of_channels(a.third, b.third)};
  return mean;
}

INLINE HalfFloats subsampled(Job job, Channel channel) {
  const HalfFloats even = channel.run.even, odd = channel.run.odd;
  if (!(job.options & SITED_LEFT)) {
    return 0.5f * (even + odd);
  }
#if LANES == 16
  const HalfFloats before = (HalfFloats)(channel.left, odd.s012, odd.s3456);
#else
  const HalfFloats before = (HalfFloats)(channel.left, odd.s0);
#endif
  return 0.5f * even + 0.25f * (before + odd);
}

// The luma of integer RGB cannot leave the range, but full-range chroma can reach half a code more.
INLINE Ints code_of(Floats value, bool is_luma) {
  return nearest(is_luma && !IS_FLOAT ? value : limited(value, 0, CODE_MAX));
}

INLINE Ints component_of(Job job, RgbRow row, int component) {
  return code_of(
      WEIGHTED_SUM(job.coefficients, component, row.first.run, row.second.run, row.third.run),
      component == 0);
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
      row = mean_of(upper, mean_of(outer, lower));
    } else {
      row = mean_of(lower, mean_of(upper, outer));
    }
  } else {
    row = mean_of(upper, lower);
  }
#endif
#if SHARED_COLUMNS == 1
  block.u = component_of(job, row, 1);
  block.v = component_of(job, row, 2);
#else
  const HalfFloats first = subsampled(job, row.first);
  const HalfFloats second = subsampled(job, row.second);
  const HalfFloats third = subsampled(job, row.third);
  const Ints both = code_of((Floats)(WEIGHTED_SUM(job.coefficients, 1, first, second, third),
                                     WEIGHTED_SUM(job.coefficients, 2, first, second, third)),
                            false);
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
