// CIE L*a*b* and L*u*v* under D65, in single precision at either depth. Powers are made from
// multiplications: the drivers' pow and cbrt are several times slower, a CPU's gathers from a table
// are slow too, and the native_* functions promise no accuracy.

#define WHITE_X 0.950456f
#define WHITE_Z 1.088754f
#define WHITE_U (4 * WHITE_X / (WHITE_X + 15 + 3 * WHITE_Z))
#define WHITE_V (9 / (WHITE_X + 15 + 3 * WHITE_Z))

typedef struct {
  Floats x, y, z;
} Triple;

// x^(-1/n) within 4 %, since a float's bits are nearly its logarithm.
INLINE Floats guess_inverse_root(Floats x, int n) {
  const int one = 0x3f7a3bea;  // the bits of 1.0f, less what centres the error
  return VECTOR(as_float)(one + one / n - (VECTOR(as_int)(x) >> 16) * (65536 / n));
}

// x^(1/3) is y (1 - h)^(-2/3) for any guess r, with y = x r^2 and h = 1 - x r^3. The binomial
// series has as many terms as the samples' precision needs.
INLINE Floats cube_root(Floats x) {
#if HAS_PTX && !IS_FLOAT
  return ptx_exp2(ptx_log2(x) * (1.0f / 3));
#endif
  const Floats r = guess_inverse_root(x, 3);
  const Floats y = x * r * r;
  const Floats h = 1.0f - y * r;
  Floats series = 110.0f / 243;
#if IS_FLOAT
  series += h * (308.0f / 729 + h * (2618.0f / 6561 + h * (7480.0f / 19683)));
#endif
  return y + y * h * (2.0f / 3 + h * (5.0f / 9 + h * (40.0f / 81 + h * series)));
}

// In the same way x^(12/5) is y^3 (1 - h)^(-3/5), with y = x r and h = 1 - x r^5.
INLINE Floats power_12_5(Floats x) {
  const Floats r = guess_inverse_root(x, 5);
  const Floats y = x * r;
  const Floats h = 1.0f - y * ((r * r) * (r * r));
  Floats series = 0.3744f;
#if IS_FLOAT
  series += h * (0.344448f + h * (0.321485f + h * (0.303114f + h * (0.287959f + h * 0.27516f))));
#endif
  return y * y * y * (1.0f + h * (0.6f + h * (0.48f + h * (0.416f + h * series))));
}

// From a sample to linear light in [0, 1], by IEC 61966-2-1.
INLINE Floats decoded(Values sample, uint options) {
  const Floats v = IS_FLOAT ? clamp(to_floats(sample), 0.0f, 1.0f) : to_floats(sample);
  if (options & LINEAR_LIGHT) {
    return v * (1.0f / SAMPLE_MAX);
  }
  const Floats curved = power_12_5(v * (1 / (1.055f * SAMPLE_MAX)) + 0.055f / 1.055f);
  return v > 0.04045f * SAMPLE_MAX ? curved : v * (1 / (12.92f * SAMPLE_MAX));
}

INLINE Values encoded(Floats light, uint options) {
  light = clamp(light, 0.0f, 1.0f);
  if (options & LINEAR_LIGHT) {
    return TO_SAMPLES(light * (float)SAMPLE_MAX);
  }
  const Floats root = cube_root(light);
  const Floats curved = root * sqrt(sqrt(root)) * (1.055f * SAMPLE_MAX) - 0.055f * SAMPLE_MAX;
  return TO_SAMPLES(light > 0.0031308f ? curved : light * (12.92f * SAMPLE_MAX));
}

INLINE Triple light_of(Pixels p, uint options) {
  p = ordered(p, options);
  const Triple light = {decoded(p.x, options), decoded(p.y, options), decoded(p.z, options)};
  return light;
}

// X and Z are divided by the given white.
INLINE Triple xyz_of(Triple light, float white_x, float white_z) {
  const Floats r = light.x, g = light.y, b = light.z;
  const Triple xyz = {0.412453f / white_x * r + 0.357580f / white_x * g + 0.180423f / white_x * b,
                      0.212671f * r + 0.715160f * g + 0.072169f * b,
                      0.019334f / white_z * r + 0.119193f / white_z * g + 0.950227f / white_z * b};
  return xyz;
}

INLINE Pixels pixels_of(Triple t, float white_x, float white_z, uint options) {
  const Floats r = 3.240479f * white_x * t.x - 1.53715f * t.y - 0.498535f * white_z * t.z;
  const Floats g = -0.969256f * white_x * t.x + 1.875991f * t.y + 0.041556f * white_z * t.z;
  const Floats b = 0.055648f * white_x * t.x - 0.204043f * t.y + 1.057311f * white_z * t.z;
  return ordered(opaque(encoded(r, options), encoded(g, options), encoded(b, options)), options);
}

// The CIE's f(t) less f(0), so that dark colours lose nothing to cancellation. L* is 116 times it.
INLINE Floats compressed(Floats t) {
  const Floats curved = cube_root(t) - 4.0f / 29;
  return t > 216.0f / 24389 ? curved : t * (841.0f / 108);
}

INLINE Floats expanded(Floats f) {
  const Floats root = f + 4.0f / 29;
  return f > 2.0f / 29 ? root * root * root : f * (108.0f / 841);
}

// At 8 bits, the range from `low` to `low + span` is mapped to 0 to 255. Every RGB colour lies
// within those ranges.
INLINE Values stored(Floats coordinate, float scale, float low, float span) {
  return TO_SAMPLES(IS_FLOAT ? coordinate * scale
                             : coordinate * (scale * 255 / span) - low * 255 / span);
}

INLINE Floats loaded(Values sample, float scale, float low, float span) {
  return IS_FLOAT ? to_floats(sample) * scale
                  : to_floats(sample) * (scale * span / 255) + low * scale;
}

INLINE Pixels lab_of(Triple light) {
  const Triple t = xyz_of(light, WHITE_X, WHITE_Z);
  const Floats y = compressed(t.y);
  return opaque(stored(y, 116, 0, 100), stored(compressed(t.x) - y, 500, -128, 255),
                stored(y - compressed(t.z), 200, -128, 255));
}

INLINE Pixels rgb_to_lab(Pixels p, uint options) {
  return lab_of(light_of(p, options));
}

INLINE Pixels lab_to_rgb(Pixels p, uint options) {
  const Floats y = loaded(p.x, 1.0f / 116, 0, 100);
  const Triple t = {expanded(y + loaded(p.y, 1.0f / 500, -128, 255)), expanded(y),
                    expanded(y - loaded(p.z, 1.0f / 200, -128, 255))};
  return pixels_of(t, WHITE_X, WHITE_Z, options);
}

INLINE Pixels luv_of(Triple light) {
  const Triple t = xyz_of(light, 1, 1);
  const Floats f = compressed(t.y);
  const Floats inverse = DIVIDE(1.0f, max(t.x + 15.0f * t.y + 3.0f * t.z, (Floats)(FLT_MIN)));
  return opaque(stored(f, 116, 0, 100),
                stored(f * (t.x * inverse - WHITE_U / 4), 116 * 13 * 4, -134, 354),
                stored(f * (t.y * inverse - WHITE_V / 9), 116 * 13 * 9, -140, 262));
}

INLINE Pixels rgb_to_luv(Pixels p, uint options) {
  return luv_of(light_of(p, options));
}

INLINE Pixels luv_to_rgb(Pixels p, uint options) {
  const Floats lightness = loaded(p.x, 1, 0, 100);
  const Floats y = expanded(lightness * (1.0f / 116));
  // 13 L* times the chromaticity.
  const Floats u = loaded(p.y, 1, -134, 354) + lightness * (13 * WHITE_U);
  const Floats v = loaded(p.z, 1, -140, 262) + lightness * (13 * WHITE_V);
#if IS_FLOAT
  const Floats share = fabs(v) > FLT_MIN ? DIVIDE(y, v) : (Floats)(0.0f);
#else
  // Near black, rounding v to a code can leave almost nothing of this divisor, and the colour would
  // come back bright. OpenCV limits its reciprocal in this way.
  const Floats share = y * clamp(DIVIDE(1.0f, v), -1.0f, 1.0f);
#endif
  Triple t = {2.25f * u * share, y, (39.0f * lightness - 0.75f * u) * share - 5.0f * y};
#if !IS_FLOAT
  // Most 8-bit L*u*v* triples are no real colour. OpenCV clamps them in this way.
  t.x = clamp(t.x, 0.0f, 2.0f);
  t.z = clamp(t.z, 0.0f, 2.0f);
#endif
  return pixels_of(t, 1, 1, options);
}

#if LANES == 16
#define LOOK_UP(type, table, i)                                                              \
  (type)(table[i.s0], table[i.s1], table[i.s2], table[i.s3], table[i.s4], table[i.s5],       \
         table[i.s6], table[i.s7], table[i.s8], table[i.s9], table[i.sa], table[i.sb],       \
         table[i.sc], table[i.sd], table[i.se], table[i.sf])
#else
#define LOOK_UP(type, table, i) (type)(table[i.s0], table[i.s1], table[i.s2], table[i.s3])
#endif

#if TABLE == LIGHT_TABLE

// On a GPU, a work-group decodes each of the 256 codes once.
INLINE void fill_light_table(local float* table, uint options) {
  for (uint first = get_local_id(0) * LANES; first < 256; first += GROUP_WIDTH * LANES) {
    vstore4(decoded(LANE_NUMBERS + (int)first, options), 0, table + first);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE Triple light_by_table(Pixels p, uint options, local const float* table) {
  p = ordered(p, options);
  const Triple light = {LOOK_UP(Floats, table, p.x), LOOK_UP(Floats, table, p.y),
                        LOOK_UP(Floats, table, p.z)};
  return light;
}

INLINE Pixels rgb_to_lab_by_table(Pixels p, uint options, local const float* table) {
  return lab_of(light_by_table(p, options, table));
}

INLINE Pixels rgb_to_luv_by_table(Pixels p, uint options, local const float* table) {
  return luv_of(light_by_table(p, options, table));
}

#elif TABLE == OPENCV_LAB_TABLE

// OpenCV's fixed-point form. lab_table.hpp describes the table.
INLINE Pixels opencv_lab_by_table(Pixels p, uint options, global const ushort* table) {
  p = ordered(p, options);
  if (options & LINEAR_LIGHT) {
    p = opaque(8 * p.x, 8 * p.y, 8 * p.z);
  } else {
    p = opaque(LOOK_UP(Ints, table, p.x), LOOK_UP(Ints, table, p.y), LOOK_UP(Ints, table, p.z));
  }
  const Ints x = WEIGH(p, 0.412453f / WHITE_X, 0.357580f / WHITE_X, 0.180423f / WHITE_X, 12);
  const Ints y = WEIGH(p, 0.212671f, 0.715160f, 0.072169f, 12);
  const Ints z = WEIGH(p, 0.019334f / WHITE_Z, 0.119193f / WHITE_Z, 0.950227f / WHITE_Z, 12);
  global const ushort* f = table + 256;
  const Ints fx = LOOK_UP(Ints, f, x), fy = LOOK_UP(Ints, f, y), fz = LOOK_UP(Ints, f, z);
  // 116 and 16, in codes of L.
  const int slope = 296, intercept = 1336934;
  return opaque(DESCALE(slope * fy - intercept, 15), DESCALE(500 * (fx - fy), 15) + 128,
                DESCALE(200 * (fy - fz), 15) + 128);
}

#endif
