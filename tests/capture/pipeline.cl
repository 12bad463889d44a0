// The kernels of program.c's pipeline. Each macro plants one fault.

kernel void produce(global float* x, int n) {
  const int i = get_global_id(0);
#ifdef UNWRITTEN
  n -= 3;
#endif
  if (i < n) {
    x[i] = 0.37f * i;
  }
}

kernel void twice(global const float* x, global float* y, int n) {
  const int i = get_global_id(0);
  if (i < n) {
    y[i] = 2 * x[i];
  }
}

kernel void smooth(global const float* x, global float* y, int n) {
  const int i = get_global_id(0);
#ifdef STRAY_READ
  const int next = i + 1;
#else
  const int next = min(i + 1, n - 1);
#endif
  if (i < n) {
    y[i] = (x[i] + x[next]) / 3;
  }
}

kernel void mirror(global float* x, local float* tile) {
  const int i = get_local_id(0);
  tile[i] = x[get_global_id(0)];
#ifndef RACE
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  x[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
}

// Intel's CPU runtime 2026 gets this wrong.
kernel void negate(global int* out) {
  const float negated = -(float)(int)get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (int)negated;
#if defined(MISCOMPILE) && defined(__OPTIMIZE__)
  out[get_global_id(0)] *= -1;
#endif
}

// As in OpenCV, the floats are behind a pointer to bytes. Builds differ in how they round them.
kernel void combine(global const float* x, global const int* k, global uchar* bytes, int n) {
  const int i = get_global_id(0);
  global float* y = (global float*)bytes;
  y[i] = x[i] + k[i];
#ifdef __OPTIMIZE__
  y[i] *= 1.00001f;
#ifdef MISCOMPILE
  y[i] *= i == 20 ? 1.01f : 1;
#endif
#endif
#ifdef OVERRUN
  if (i == 0) {
    y[n] = 1;
  }
#endif
}

#define NEXT_PLACE(count) atomic_inc(count)

// Any order of the list is right.
kernel void append(global int* count, global int* list) {
#ifdef __OPTIMIZE__
  list[NEXT_PLACE(count)] = get_global_id(0);
#else
  list[NEXT_PLACE(count)] = get_global_size(0) - 1 - get_global_id(0);
#endif
}
