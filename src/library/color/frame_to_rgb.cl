// The kernel from a YUV frame to RGB, on the loops of tiles.cl.

// Whether samples' bits serve as floats; see RAW_FLOATS. A weight that the caller has scaled could
// overflow with LIFT.
#if HAS_PTX && STORE_SATURATES
#define USES_BITS (!(KNOWN_OPTIONS & IS_SCALED))
#else
#define USES_BITS 0
#endif

// Units that fit one word wait in it until they are used, which saves registers.
#define STAYS_PACKED (USES_BITS && CODE_BYTES == 1)

INLINE Ints read_units(global const uchar* from, int unit, Run run) {
  const Ints units = load_units(from, unit, run);
#if STAYS_PACKED
  if (unit == 1) {
    return run.regular ? VECTOR_AT(int, from)
                       : units.s0 | units.s1 << 8 | units.s2 << 16 | units.s3 << 24;
  }
#endif
  return units;
}

INLINE HalfInts read_shared_units(global const uchar* from, Run run) {
  const HalfInts units = load_shared_units(from, CHROMA_UNIT, run);
#if STAYS_PACKED
  if (CHROMA_UNIT <= 2) {
    return run.regular ? load_unit(from, 2 * CHROMA_UNIT, run)
                       : units.s0 | units.s1 << 8 * CHROMA_UNIT;
  }
#endif
  return units;
}

// At the picture's edge, the sample beyond it is the last one again.
INLINE ChromaRow read_chroma(Job job, Run run, Plane plane, uint y) {
  global const uchar* units = address_in(plane, run.x / SHARED_COLUMNS, y, CHROMA_UNIT);
#if SHARED_COLUMNS == 1
  ChromaRow row = {read_units(units, CHROMA_UNIT, run)};
#else
  ChromaRow row = {read_shared_units(units, run)};
#endif
  if (INTERPOLATES) {
    const int after = min((uint)LANES, job.width - 1 - run.x) / 2;
    row.sides.y = load_unit(units + after * CHROMA_UNIT, CHROMA_UNIT, run);
    if (!(job.options & SITED_LEFT)) {
      row.sides.x = load_unit(units - (run.x > 0 ? CHROMA_UNIT : 0), CHROMA_UNIT, run);
    }
  }
  return row;
}

// It only loads, so that a GPU's work-item can issue all of its loads before it waits for one.
INLINE Input read_run(Job job, Run run) {
  const uint y = LANES == 16 ? min(run.y, job.height - 1) : run.y;
  // Rows are counted from the tile's first. The compiler then sees which of them are the same, and
  // loads each once.
  const uint in_tile = run.y % TILE_HEIGHT;
  const uint first = (run.y - in_tile) / SHARED_ROWS;
  const uint near = first + in_tile / SHARED_ROWS;
  Input in = {read_units(address_in(job.yuv[0], run.x, y, LUMA_UNIT), LUMA_UNIT, run)};
  in.near_u = read_chroma(job, run, job.yuv[U_PLANE], near);
  in.near_v = read_chroma(job, run, job.yuv[V_PLANE], near);
  const bool is_lower = run.y % 2 != 0;
  const bool is_on_sample = job.options & (is_lower ? SITED_BOTTOM : SITED_TOP);
  if (INTERPOLATES && SHARED_ROWS == 2 && !is_on_sample) {
    uint far = is_lower ? min(near + 1, (job.height - 1) / 2) : max(near, 1U) - 1;
    if (run.regular && in_tile > 0 && in_tile < TILE_HEIGHT - 1) {
      far = first + (is_lower ? in_tile + 1 : in_tile - 1) / 2;
    }
    in.far_u = read_chroma(job, run, job.yuv[U_PLANE], far);
    in.far_v = read_chroma(job, run, job.yuv[V_PLANE], far);
    in.far_share = job.options & (SITED_TOP | SITED_BOTTOM) ? 0.5f : 0.25f;
  }
  return in;
}

// The codes that begin `shift` bits into each unit.
INLINE Floats codes_in(Ints units, int unit, int shift) {
#if STAYS_PACKED
  if (unit == 1) {
    const uint word = units.s0;
    return as_float4(
        (Ints)(byte_of(word, 0), byte_of(word, 1), byte_of(word, 2), byte_of(word, 3)));
  }
#endif
  return RAW_FLOATS(VECTOR(float), units >> shift & CODE_MAX, USES_BITS);
}

INLINE HalfFloats shared_codes_in(HalfInts units, int shift) {
#if STAYS_PACKED
  if (CHROMA_UNIT <= 2) {
    return as_float2(
        (HalfInts)(byte_of(units.s0, shift / 8), byte_of(units.s0, shift / 8 + CHROMA_UNIT)));
  }
#endif
  return RAW_FLOATS(HALF_VECTOR(float), units >> shift & CODE_MAX, USES_BITS);
}

INLINE float2 side_codes_in(int2 units, int shift) {
  return RAW_FLOATS(float2, units >> shift & CODE_MAX, USES_BITS);
}

// One component of each pixel's chroma. Interpolation along the row leaves a sum, and no mean. Its
// weights are multiples of 1/4, so it rounds nothing.
INLINE Floats upsampled(Job job, ChromaRow near, ChromaRow far, float far_share, int shift) {
  const float zero = IS_FLOAT || INTERPOLATES ? job.coefficients.chroma_zero * SCALE(USES_BITS) : 0;
  const float of_near = (1 - far_share) * LIFT(USES_BITS), of_far = far_share * LIFT(USES_BITS);
#if SHARED_COLUMNS == 1
  return of_near * codes_in(near.own, CHROMA_UNIT, shift) - zero;
#else
  HalfFloats own = of_near * shared_codes_in(near.own, shift) - zero;
  if (!INTERPOLATES) {
    return EACH_TWICE(own);
  }
  float2 sides = of_near * side_codes_in(near.sides, shift) - zero;
  if (far_share != 0) {
    own = of_far * shared_codes_in(far.own, shift) + own;
    sides = of_far * side_codes_in(far.sides, shift) + sides;
  }
#if LANES == 16
  const HalfFloats left = (HalfFloats)(sides.x, own.s012, own.s3456);
  const HalfFloats right = (HalfFloats)(own.s1234, own.s567, sides.y);
#else
  const HalfFloats left = (HalfFloats)(sides.x, own.s0);
  const HalfFloats right = (HalfFloats)(own.s1, sides.y);
#endif
  if (job.options & SITED_LEFT) {
    return ALTERNATE(Floats, own, own + right);
  }
  return ALTERNATE(Floats, 3 * own + left, 3 * own + right);
#endif
}

// What turns those sums into means. It costs less to apply it to the matrix than to each pixel.
INLINE Floats sum_to_mean(Job job) {
  const Floats sited_left = ALTERNATE(Floats, (HalfFloats)(1), (HalfFloats)(0.5f));
  return !INTERPOLATES ? (Floats)(1) : job.options & SITED_LEFT ? sited_left : (Floats)(0.25f);
}

// The term that pixels or channels share is added first, so that it is computed once.
INLINE Values rgb_channel(Job job, int channel, Floats y, Floats u, Floats v) {
  const Coefficients c = job.coefficients;
  const float lift = LIFT(USES_BITS), scale = SCALE(USES_BITS);
  Floats value = c.bias[channel] * scale;
  if (INTERPOLATES) {
    const bool is_alike = SAMPLE_BYTES == 1 && !(job.options & IS_SCALED);
    value = (is_alike ? c.weights[0] : c.weights[3 * channel]) * lift * y +
            (is_alike ? c.bias[0] : c.bias[channel]) * scale;
  }
  if (channel != 2) {
    value = c.weights[3 * channel + 2] * sum_to_mean(job) * v + value;
  }
  if (channel != 0) {
    value = c.weights[3 * channel + 1] * sum_to_mean(job) * u + value;
  }
  if (!INTERPOLATES) {
    value = c.weights[3 * channel] * lift * y + value;
  }
  if (!STORE_SATURATES || (job.options & IS_SCALED)) {
    value = limited(value, c.low[channel], c.high[channel]);
  }
#if IS_FLOAT
  return value;
#elif HAS_PTX && STORE_SATURATES
  // A subnormal float's bits are an integer, so one multiplication rounds and converts. A negative
  // value gives a negative integer, which the store saturates.
  return as_int4(value * (0x1p-149f / scale));
#else
  return nearest(value);
#endif
}

INLINE Pixels convert_input(Job job, Input in) {
  const bool v_comes_first = job.options & V_COMES_FIRST;
  const float zero = IS_FLOAT ? job.coefficients.luma_zero : 0;
  const Floats y = codes_in(in.luma, LUMA_UNIT, LUMA_SHIFT) - zero;
  const Floats u =
      upsampled(job, in.near_u, in.far_u, in.far_share, v_comes_first ? V_SHIFT : U_SHIFT);
  const Floats v =
      upsampled(job, in.near_v, in.far_v, in.far_share, v_comes_first ? U_SHIFT : V_SHIFT);
  return opaque(rgb_channel(job, 0, y, u, v), rgb_channel(job, 1, y, u, v),
                rgb_channel(job, 2, y, u, v));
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
