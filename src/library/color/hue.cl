// HSV and HLS, with no branch and no loop: any input takes the same time.

typedef struct {
  Values high, low, chroma;
  Values sixths;   // the hue in sixths of a turn from -1 to 5, times the chroma
  Values degrees;  // the largest channel's own hue, for floats, whose `sixths` leaves it out
} Hexagon;

INLINE Hexagon hexagon_of(Pixels p) {
  Hexagon h;
  h.high = max(max(p.x, p.y), p.z);
  h.low = min(min(p.x, p.y), p.z);
  h.chroma = h.high - h.low;
#if IS_FLOAT
  // Adding the largest channel's hue last avoids two roundings at a magnitude of up to 360.
  h.sixths = h.high == p.x ? p.y - p.z : h.high == p.y ? p.z - p.x : p.x - p.y;
  h.degrees = h.high == p.x ? (Floats)(0.0f) : h.high == p.y ? (Floats)(120.0f) : (Floats)(240.0f);
#else
  h.sixths = h.high == p.x   ? p.y - p.z
             : h.high == p.y ? p.z - p.x + 2 * h.chroma
                             : p.x - p.y + 4 * h.chroma;
  h.degrees = 0;
#endif
  return h;
}

INLINE VALUE hue_period(uint options) {
  return IS_FLOAT ? 360 : options & FULL_HUE ? 256 : 180;
}

INLINE Values wrapped(Values hue, uint options) {
  return hue < 0 ? hue + hue_period(options) : hue;
}

// A quotient that is zero if the dividend is zero, even for a divisor of zero.
INLINE Floats ratio(Floats dividend, Floats divisor) {
  return DIVIDE(dividend, max(divisor, (Floats)(FLT_MIN)));
}

INLINE Values hue_of(Hexagon h, uint options) {
  const Floats hue =
      ratio(to_floats(h.sixths), to_floats(h.chroma)) * (hue_period(options) * (1.0f / 6));
#if IS_FLOAT
  return wrapped(hue + h.degrees, options);
#else
  return wrapped(nearest(hue), options);
#endif
}

INLINE Pixels rgb_to_hsv(Pixels p, uint options) {
  const Hexagon h = hexagon_of(ordered(p, options));
#if IS_FLOAT
  return opaque(hue_of(h, options), ratio(h.chroma, fabs(h.high)), h.high);
#else
  // Computes the entries of OpenCV's tables of reciprocals. None is near enough to a tie for a
  // division that is off by 2.5 ulp to change it. The entry for zero does not matter, since it is
  // multiplied by zero.
  const Ints per_value = nearest(DIVIDE(255.0f * 4096, to_floats(h.high)));
  const Ints per_chroma = nearest(DIVIDE(hue_period(options) * (4096.0f / 6), to_floats(h.chroma)));
  return opaque(wrapped(DESCALE(h.sixths * per_chroma, 12), options),
                DESCALE(h.chroma * per_value, 12), h.high);
#endif
}

INLINE Pixels rgb_to_hls(Pixels p, uint options) {
  const Hexagon h = hexagon_of(ordered(p, options));
  const Values sum = h.high + h.low;
  const Values room = min(sum, (SAMPLE_MAX - h.high) + (SAMPLE_MAX - h.low));
  const Floats saturation = ratio(to_floats(h.chroma), to_floats(room)) * (float)SAMPLE_MAX;
#if IS_FLOAT
  return opaque(hue_of(h, options), 0.5f * sum, saturation);
#else
  return opaque(hue_of(h, options), (sum + 1) >> 1, TO_SAMPLES(saturation));
#endif
}

// The hue in sixths of a turn, from 0 to 6.
INLINE Floats sixths_of(Values hue, uint options) {
#if IS_FLOAT
  return (hue - 360.0f * floor(hue * (1.0f / 360))) * (1.0f / 60);
#else
  // OpenCV's full range has 256 steps from RGB, but 255 back to RGB.
  const Floats sixths = to_floats(hue) * (options & FULL_HUE ? 6.0f / 255 : 6.0f / 180);
  return sixths > 6.0f ? sixths - 6.0f : sixths;
#endif
}

// Each channel is a trapezium over the hue, between `low` and `low + chroma`.
INLINE Pixels rgb_of(Values hue, Floats low, Floats chroma, uint options) {
  const Floats sixths = sixths_of(hue, options);
  const Floats red = low + chroma * clamp(fabs(sixths - 3.0f) - 1.0f, 0.0f, 1.0f);
  const Floats green = low + chroma * clamp(2.0f - fabs(sixths - 2.0f), 0.0f, 1.0f);
  const Floats blue = low + chroma * clamp(2.0f - fabs(sixths - 4.0f), 0.0f, 1.0f);
  return ordered(opaque(TO_SAMPLES(red), TO_SAMPLES(green), TO_SAMPLES(blue)), options);
}

INLINE Pixels hsv_to_rgb(Pixels p, uint options) {
  const Floats value = to_floats(p.z);
  const Floats chroma = value * to_floats(p.y) * (1.0f / SAMPLE_MAX);
  return rgb_of(p.x, value - chroma, chroma, options);
}

INLINE Pixels hls_to_rgb(Pixels p, uint options) {
  const Floats lightness = to_floats(p.y);
  const Floats chroma =
      min(lightness, (float)SAMPLE_MAX - lightness) * to_floats(p.z) * (2.0f / SAMPLE_MAX);
  return rgb_of(p.x, lightness - 0.5f * chroma, chroma, options);
}
