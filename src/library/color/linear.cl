// The formulas that move bits or take weighted sums. On integers each is OpenCV's fixed-point form.

INLINE Pixels reorder(Pixels p, uint options) {
  return SOURCE_CHANNELS == 1 ? opaque(p.x, p.x, p.x) : ordered(p, options);
}

INLINE Pixels first_channel(Pixels p, uint options) {
  return p;
}

#define WEIGH(p, first, second, third, bits) \
  DESCALE(p.x * WEIGHT(first, bits) + p.y * WEIGHT(second, bits) + p.z * WEIGHT(third, bits), bits)

INLINE Pixels rgb_to_gray(Pixels p, uint options) {
  p = ordered(p, options);
#if IS_FLOAT
  return opaque(0.299f * p.x + 0.587f * p.y + 0.114f * p.z, 0, 0);
#else
  // Blue's weight is rounded down, so that the three weights add up to 2^15.
  return opaque(DESCALE(9798 * p.x + 19235 * p.y + 3735 * p.z, 15), 0, 0);
#endif
}

INLINE Pixels rgb_to_xyz(Pixels p, uint options) {
  p = ordered(p, options);
  const Values z = WEIGH(p, 0.019334f, 0.119193f, 0.950227f, 12);
  return opaque(WEIGH(p, 0.412453f, 0.357580f, 0.180423f, 12),
                WEIGH(p, 0.212671f, 0.715160f, 0.072169f, 12), SATURATE(z));
}

INLINE Pixels xyz_to_rgb(Pixels p, uint options) {
  const Values red = WEIGH(p, 3.240479f, -1.53715f, -0.498535f, 12);
  const Values green = WEIGH(p, -0.969256f, 1.875991f, 0.041556f, 12);
  const Values blue = WEIGH(p, 0.055648f, -0.204043f, 1.057311f, 12);
  return ordered(opaque(SATURATE(red), SATURATE(green), SATURATE(blue)), options);
}

// YUV differs from YCrCb in its weights, and in having the blue difference first.
#define CHROMA_WEIGHT(ycrcb, yuv) (options & ANALOG_YUV ? WEIGHT(yuv, 14) : WEIGHT(ycrcb, 14))

INLINE Pixels rgb_to_ycc(Pixels p, uint options) {
  p = ordered(p, options);
  const Values luma = WEIGH(p, 0.299f, 0.587f, 0.114f, 14);
  const VALUE middle = MIDDLE * WEIGHT(1.0f, 14);
  const Values red = SATURATE(DESCALE((p.x - luma) * CHROMA_WEIGHT(0.713f, 0.877f) + middle, 14));
  // The blue difference cannot leave the range.
  const Values blue = DESCALE((p.z - luma) * CHROMA_WEIGHT(0.564f, 0.492f) + middle, 14);
  return options & ANALOG_YUV ? opaque(luma, blue, red) : opaque(luma, red, blue);
}

INLINE Pixels ycc_to_rgb(Pixels p, uint options) {
  const Values cr = (options & ANALOG_YUV ? p.z : p.y) - MIDDLE;
  const Values cb = (options & ANALOG_YUV ? p.y : p.z) - MIDDLE;
  const Values red = p.x + DESCALE(cr * CHROMA_WEIGHT(1.403f, 1.140f), 14);
  const Values both = cr * CHROMA_WEIGHT(-0.714f, -0.581f) + cb * CHROMA_WEIGHT(-0.344f, -0.395f);
  const Values green = p.x + DESCALE(both, 14);
  const Values blue = p.x + DESCALE(cb * CHROMA_WEIGHT(1.773f, 2.032f), 14);
  return ordered(opaque(SATURATE(red), SATURATE(green), SATURATE(blue)), options);
}

#if !IS_FLOAT

// A mosaic's pixels come as four times their value.
INLINE Pixels mosaic_to_bgr(Pixels p, uint options) {
  return opaque(DESCALE(p.z, 2), DESCALE(p.y, 2), DESCALE(p.x, 2));
}

INLINE Pixels mosaic_to_gray(Pixels p, uint options) {
  // With 16-bit samples the sum needs all 32 bits, so it is unsigned.
  const Uints sum = 4899 * VECTOR(as_uint)(p.x) + 9617 * VECTOR(as_uint)(p.y) +
                    1868 * VECTOR(as_uint)(p.z);
  return opaque(VECTOR(as_int)(DESCALE(sum, 16)), 0, 0);
}

#endif

#if SAMPLE_BYTES == 1

INLINE Pixels rgb_to_packed(Pixels p, uint options) {
  p = reorder(p, options);
  Ints bits = p.z >> 3;
  if (options & FIVE_GREEN_BITS) {
    bits |= (p.y & 0xf8) << 2 | (p.x & 0xf8) << 7;
    bits |= SOURCE_CHANNELS == 4 ? (p.w != 0) & 0x8000 : 0;
  } else {
    bits |= (p.y & 0xfc) << 3 | (p.x & 0xf8) << 8;
  }
  return opaque(bits & 255, bits >> 8, 0);
}

INLINE Pixels packed_to_rgb(Pixels p, uint options) {
  const Ints bits = p.x | p.y << 8;
  Pixels rgb = opaque(bits >> 8 & 0xf8, bits >> 3 & 0xfc, bits << 3 & 0xf8);
  if (options & FIVE_GREEN_BITS) {
    rgb.x = bits >> 7 & 0xf8;
    rgb.y = bits >> 2 & 0xf8;
    rgb.w = (bits >> 15) * 255;
  }
  return ordered(rgb, options);
}

INLINE Pixels packed_to_gray(Pixels p, uint options) {
  return rgb_to_gray(packed_to_rgb(p, options & FIVE_GREEN_BITS), 0);
}

// ITU-R BT.601 with limited range.
INLINE Pixels video_to_rgb(Pixels p, uint options) {
  const Ints luma = 1220542 * max(p.x, (Ints)(16));
  const Ints u = p.y - 128;
  const Ints v = p.z - 128;
  // The constants are added to the chroma terms, which several pixels share.
  const int bias = (1 << 19) - 1220542 * 16;
  const Ints red = (luma + (1673527 * v + bias)) >> 20;
  const Ints green = (luma + (-852492 * v - 409993 * u + bias)) >> 20;
  const Ints blue = (luma + (2116026 * u + bias)) >> 20;
  return ordered(opaque(SATURATE(red), SATURATE(green), SATURATE(blue)), options);
}

INLINE Pixels rgb_to_video(Pixels p, uint options) {
  p = ordered(p, options);
  return opaque(DESCALE(269484 * p.x + 528482 * p.y + 102760 * p.z + (16 << 20), 20),
                DESCALE(-155188 * p.x - 305135 * p.y + 460324 * p.z + (128 << 20), 20),
                DESCALE(460324 * p.x - 385875 * p.y - 74448 * p.z + (128 << 20), 20));
}

// The chroma is that of the mean of two pixels. The result is the two bytes of each pixel.
INLINE Pixels rgb_to_pairs(Pixels p, uint options) {
  p = ordered(p, options);
  const Ints luma = DESCALE(4211 * p.x + 8258 * p.y + 1606 * p.z + (16 << 14), 14);
  const HalfInts r = p.x.even + p.x.odd, g = p.y.even + p.y.odd, b = p.z.even + p.z.odd;
  const HalfInts u = DESCALE(-1212 * r - 2384 * g + 3596 * b + (128 << 14), 14);
  const HalfInts v = DESCALE(3596 * r - 3015 * g - 582 * b + (128 << 14), 14);
  const Ints chroma = options & V_FIRST ? ALTERNATE(Ints, v, u) : ALTERNATE(Ints, u, v);
  return options & LUMA_SECOND ? opaque(chroma, luma, 0) : opaque(luma, chroma, 0);
}

// (color * alpha + 128) / 255: below 65535, n / 255 is (n + 1) * 257 / 65536.
INLINE Pixels premultiply(Pixels p, uint options) {
  const Ints factor = 257 * p.w;
  const int bias = 129 * 257;
  const Pixels product = {(p.x * factor + bias) >> 16, (p.y * factor + bias) >> 16,
                          (p.z * factor + bias) >> 16, p.w};
  return product;
}

// Computes the integer quotient (255 * color + alpha / 2) / alpha, which is 255 * color / alpha
// with ties rounded up. Adding 0.25 to the dividend breaks the ties, and is far more than the float
// division's error.
INLINE Ints divided(Ints color, Floats inverse) {
  return TO_SAMPLES(min((255.0f * to_floats(color) + 0.25f) * inverse, (Floats)(255.0f)));
}

INLINE Pixels unpremultiply(Pixels p, uint options) {
  const Floats inverse = p.w == 0 ? (Floats)(0.0f) : DIVIDE(1.0f, to_floats(p.w));
  const Pixels whole = {divided(p.x, inverse), divided(p.y, inverse), divided(p.z, inverse), p.w};
  return whole;
}

#endif
