// Kernels for the kinds of argument and of result. With `bug` at 1, each has one mistake.
typedef struct { char tag; float3 place; } Part;
typedef struct { short id; Part parts[2]; long weights[3]; } Body;
typedef struct __attribute__((packed)) { char flag; int step; } Packed;
typedef struct { int key; float value; } Pair;

kernel void bodies(global Body* bodies, global Body* fixed, Body shift, Packed packed, int bug) {
  global Body* body = bodies + get_global_id(0);
  body->parts[1].place += shift.parts[1].place + fixed->parts[0].place;
  body->weights[2] = shift.weights[2] + packed.step + (bug == 1);
  if (bug == 2) fixed->weights[1] += 1;
  if (bug == 3) body[1].id = 0;
}

kernel void words(global int* y, Pair pair) { y[0] = pair.key; }

kernel void twice(global uchar* x, global const float* bias, global char* y, int bug) {
  const int i = get_global_id(0) - get_global_offset(0);
  ((global float*)y)[i] = 2 * ((global float*)x)[i] + (bias ? bias[i] : get_global_offset(0));
  if (bug && i == 0) x[3] ^= 1;
}

kernel void texels(read_only image1d_buffer_t x, global float4* y) {
  y[get_global_id(0)] = read_imagef(x, (int)get_global_id(0));
}

kernel void parts(global const int* x, global int* parts, int bug) {
  int sum = 0;
  for (int i = get_global_id(0); i < 64 - bug; i += get_global_size(0)) sum += x[i];
  parts[get_global_id(0)] = sum;
}

// It fills its list from the end, which is another order than the reference's.
kernel void odd_ones(global const int* x, global Pair* kept, global int* count, int bug) {
  for (int i = 15; i >= 0; --i) {
    if (x[i] % 2 == 1) kept[count[0]++] = (Pair){x[i], x[i] + (bug && i == 3)};
  }
}

kernel void hash(global const ulong* x, global ulong* y, int bug) {
  const ulong mixed = x[get_global_id(0)] * 0x9E3779B97F4A7C15;
  y[get_global_id(0)] = (mixed ^ mixed >> 29) + bug;
}

kernel void copy_bits(global const uint* x, global float* y) { y[0] = as_float(x[0]); }

kernel void add(global const int* from, global int* to, int amount, int bug) {
  const int i = get_global_id(0);
  to[i + (bug == 1 && amount == 2)] = from[i + (bug == 2 && amount == 2)] + amount;
  if (bug == 3 && amount == 2) *(global volatile int*)(size_t)(bug - 3) = 1;
}

kernel void negate(global int* x, int bug) { x[get_global_id(0)] *= bug == 4 ? 1 : -1; }
