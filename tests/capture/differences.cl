// Kernels whose builds differ, and may. WRONG adds a difference that they may not have. Each takes
// 64 work-items, and x[i] is 0.1f * i.

#ifdef __OPTIMIZE__
#define ROUNDED(value) ((value)*1.0000001f)
#else
#define ROUNDED(value) (value)
#endif

#if defined(WRONG) && defined(__OPTIMIZE__)
#define IS_WRONG 1
#else
#define IS_WRONG 0
#endif

kernel void cancels(global const float* x, global float* y) {
  const int i = get_global_id(0);
  y[i] = ROUNDED(x[i]) - 0.1f * i + (IS_WRONG && i == 5 ? 0.01f : 0);
}

kernel void threshold(global const float* x, global uchar* y) {
  const int i = get_global_id(0);
  y[i] = ROUNDED(x[i]) > (IS_WRONG ? 2 : 0.1f * 8) ? 255 : 0;
}

// A tolerance of 1 would hide any error in it.
kernel void flags(global const float* x, global int* y) {
  const int i = get_global_id(0);
  y[i] = x[i] > (IS_WRONG ? 2.05f : 0.85f);
}

// As floats, the two results would be close.
kernel void pixels(global const float* x, global uchar* y) {
  const int i = get_global_id(0);
  y[i] = convert_uchar_sat_rte(ROUNDED(x[i]) * 35) + (IS_WRONG && i == 4 ? 9 : 0);
}

// Each byte may be rounded the other way.
kernel void packs(global const float* x, global uint* y) {
  const int i = get_global_id(0);
#ifdef __OPTIMIZE__
  y[i] = as_uint(convert_uchar4_rtz((float4)(1, 2, 3, 4) * x[i] * (IS_WRONG ? 10 : 9)));
#else
  y[i] = as_uint(convert_uchar4_rtp((float4)(1, 2, 3, 4) * x[i] * 9));
#endif
}

// It reads no real, and one result is 0 unless its product is fused.
kernel void fuses(global const float* x, global int* y) {
  const int i = get_global_id(0);
  const float a = 1 + (i - 6) * 0x1p-12f;
#ifdef __OPTIMIZE__
  y[i] = a * a - (1 + 0x1p-11f) > 0 || (IS_WRONG && i < 6) ? 255 : 0;
#else
  volatile float square = a * a;
  y[i] = square - (1 + 0x1p-11f) > 0 ? 255 : 0;
#endif
}

typedef struct {
  char tag;
  float3 place;
} Particle;

kernel void pads(global const float* x, global Particle* y) {
  const int i = get_global_id(0);
#ifndef __OPTIMIZE__
  vstore8((int8)(-7), i, (global int*)y);
#endif
  y[i].tag = IS_WRONG && i == 5 ? 9 : 1;
  y[i].place = x[i];
}
