// The kernel from a YUV frame to RGB, on the loops of tiles.cl.

// One row's chroma samples for a run, and the next sample on either side.
typedef struct {
  HalfFloats own;
  float2 sides;
} ChromaRow;

#define CODES_IN(units, shift) ((units) >> (shift) & CODE_MAX)

// At the picture's edge, the sample beyond it is the last one again.
INLINE ChromaRow read_chroma_row(Job job, Run run, Plane plane, int shift, uint y) {
  global const uchar* units = address_in(plane, run.x / 2, y, CHROMA_UNIT);
  ChromaRow row = {CONVERT(HALF_VECTOR(float),
                           CODES_IN(load_shared_units(units, CHROMA_UNIT, run), shift))};
  if (INTERPOLATES) {
    const int after = min((uint)LANES, job.width - 1 - run.x) / 2;
    row.sides.y = CODES_IN(load_unit(units + after * CHROMA_UNIT, CHROMA_UNIT, run), shift);
    if (!(job.options & SITED_LEFT)) {
      const int before = run.x > 0 ? CHROMA_UNIT : 0;
      row.sides.x = CODES_IN(load_unit(units - before, CHROMA_UNIT, run), shift);
    }
  }
  return row;
}

// The weights are multiples of 1/4, so interpolation rounds nothing.
INLINE ChromaRow chroma_of_row(Job job, Run run, Plane plane, int shift) {
  // Rows are counted from the tile's first. The compiler then sees which of them are the same, and
  // loads each once.
  const uint in_tile = run.y % TILE_HEIGHT;
  const uint first = (run.y - in_tile) / SHARED_ROWS;
  const uint own = first + in_tile / SHARED_ROWS;
  ChromaRow row = read_chroma_row(job, run, plane, shift, own);
  const bool is_lower = run.y % 2 != 0;
  const bool is_on_sample = job.options & (is_lower ? SITED_BOTTOM : SITED_TOP);
  if (INTERPOLATES && SHARED_ROWS == 2 && !is_on_sample) {
    uint next = is_lower ? min(own + 1, (job.height - 1) / 2) : max(own, 1U) - 1;
    if (run.regular && in_tile > 0 && in_tile < TILE_HEIGHT - 1) {
      next = first + (is_lower ? in_tile + 1 : in_tile - 1) / 2;
    }
    const ChromaRow other = read_chroma_row(job, run, plane, shift, next);
    const float share = job.options & (SITED_TOP | SITED_BOTTOM) ? 0.5f : 0.25f;
    row.own = share * other.own + (1 - share) * row.own;
    row.sides = share * other.sides + (1 - share) * row.sides;
  }
  return row;
}

INLINE Floats read_chroma(Job job, Run run, Plane plane, int shift, uint y) {
  const float zero = IS_FLOAT ? job.coefficients.chroma_zero : 0;
  if (SHARED_COLUMNS == 1) {
    const Ints units = load_units(address_in(plane, run.x, y, CHROMA_UNIT), CHROMA_UNIT, run);
    return CONVERT(VECTOR(float), CODES_IN(units, shift)) - zero;
  }
  const ChromaRow row = chroma_of_row(job, run, plane, shift);
  const HalfFloats own = row.own - zero;
  if (!INTERPOLATES) {
    return EACH_TWICE(own);
  }
#if LANES == 16
  const HalfFloats left = (HalfFloats)(row.sides.x, row.own.s012, row.own.s3456);
  const HalfFloats right = (HalfFloats)(row.own.s1234, row.own.s567, row.sides.y);
#else
  const HalfFloats left = (HalfFloats)(row.sides.x, row.own.s0);
  const HalfFloats right = (HalfFloats)(row.own.s1, row.sides.y);
#endif
  if (job.options & SITED_LEFT) {
    return ALTERNATE(Floats, own, 0.5f * (right + row.own) - zero);
  }
  return ALTERNATE(Floats, 0.25f * left + 0.75f * row.own, 0.25f * right + 0.75f * row.own) - zero;
}

INLINE Input read_run(Job job, Run run) {
  const uint y = LANES == 16 ? min(run.y, job.height - 1) : run.y;
  const Ints luma = load_units(address_in(job.yuv[0], run.x, y, LUMA_UNIT), LUMA_UNIT, run);
  const float zero = IS_FLOAT ? job.coefficients.luma_zero : 0;
  const Input in = {CONVERT(VECTOR(float), CODES_IN(luma, LUMA_SHIFT)) - zero,
                    read_chroma(job, run, job.yuv[U_PLANE], U_SHIFT, y),
                    read_chroma(job, run, job.yuv[V_PLANE], V_SHIFT, y)};
  return in;
}

INLINE Values rgb_channel(Job job, Input in, int channel) {
  const Coefficients c = job.coefficients;
  Floats value = WEIGHTED_SUM(c, channel, in.y, in.u, in.v);
  if (!STORE_SATURATES || (job.options & IS_SCALED)) {
    value = limited(value, c.low[channel], c.high[channel]);
  }
#if IS_FLOAT
  return value;
#elif HAS_PTX && STORE_SATURATES
  // A subnormal float's bits are an integer, so one multiplication rounds and converts. A negative
  // value gives a negative integer, which the store saturates.
  return as_int4(value * 0x1p-149f);
#else
  return nearest(value);
#endif
}

INLINE Pixels convert_input(Job job, Input in) {
  return opaque(rgb_channel(job, in, 0), rgb_channel(job, in, 1), rgb_channel(job, in, 2));
}

INLINE global uchar* plane_at(Job job, int plane, uint x, uint y) {
  return address_in(job.rgb[plane], x, y, TARGET_PIXEL_BYTES);
}

INLINE void write_chroma(Job job, Run run, Pixels p) {}

INLINE bool is_regular(Job job, uint left, uint top, uint last_width) {
  return planes_are_aligned(job) && top + TILE_HEIGHT <= job.height &&
         (job.width % LANES == 0 || left + TILE_WIDTH <= job.width);
}

kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, 1, 1))) void convert_frame(
    FRAME_PARAMETERS) {
  const Job job = FRAME_JOB;
  CONVERT_OWN_TILE(job, width);
}
