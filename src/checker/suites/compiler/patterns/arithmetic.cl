// Operators and built-in functions that an optimizer folds or rewrites.

// pattern: constant_add_sat
// The sum is folded while the kernel is compiled.
// launch: global 4, local 4
// argument: out[4] = 7
kernel void test(global int* out) {
  out[get_global_id(0)] = add_sat(3, INT_MAX);
}

// pattern: rotate_small_constant
// The constant fits 16 bits, but the rotation has 32.
// launch: global 32, local 32
// argument: out[32] = 7u
kernel void test(global uint* out) {
  const uint gid = get_global_id(0);
  out[gid] = rotate(1u, gid);
}

// pattern: narrow_vector_shift
// The lanes of a vector are not promoted, so the count is taken modulo 16.
// launch: global 20, local 20
// argument: out[20] = (ushort16)(0x101)
kernel void test(global ushort16* out) {
  const int gid = get_global_id(0);
  out[gid] = out[gid] << (ushort16)(gid);
}

// pattern: long_multiply_with_carry
// A GPU builds these products and carries from 32-bit halves.
// launch: global 4, local 4
// argument: out[4] = 0xfffffffe00000003UL
// argument: factor = 0xffffffffu
kernel void test(global ulong* out, uint factor) {
  const uint gid = get_global_id(0);
  const ulong limbs = out[gid] - gid;
  const ulong low = (ulong)(uint)limbs * factor + factor;
  const ulong high = (limbs >> 32) * factor + (low >> 32);
  out[gid] = (high << 32 | (uint)low) ^ mul_hi(limbs, high);
}

// pattern: constant_sub_sat
// The difference is folded while the kernel is compiled.
// launch: global 1, local 1
// argument: out[1] = 7
kernel void test(global int* out) {
  out[0] = sub_sat(-0x80000, INT_MAX);
}

// pattern: id_compared_as_long
// An optimizer turns the extension and the comparison into a test of the upper half.
// launch: global 2, local 2
// argument: out[2] = 7
kernel void test(global int* out) {
  const int lid = get_local_id(0);
  if ((long)lid < 1) return;
  out[lid] = 1;
}

// pattern: vector_chosen_by_scalar_condition
// One of the values is the mask from a comparison of narrower lanes.
// launch: global 1, local 1
// argument: out[1] = 7
// argument: given = (short4)((short)-3517)
kernel void test(global int* out, short4 given) {
  uint4 chosen =
      get_group_id(0) == 0 ? (uint4)(1u) : convert_uint4((char4)(1) > convert_char4_sat(given));
  out[0] = chosen.x + chosen.y + chosen.z;
}

// pattern: vector_compared_with_scalar
// True is -1 in each lane, also when an optimizer compares the scalars alone.
// launch: global 1, local 1
// argument: out[1] = 7
kernel void test(global int* out) {
  out[0] = convert_float4((int4)(-1) != (int)get_local_size(0)).x;
}

// pattern: constant_remainder_into_swizzle
// The remainder is folded only after the conversions, and then goes into a part of a vector.
// launch: global 1, local 1
// argument: out[1] = 7
kernel void test(global int* out) {
  int4 lanes = (int4)(6);
  if (get_group_id(0) + 1) lanes.hi = convert_int2(convert_uint2((int2)(1))) % (int2)(1024);
  out[0] = lanes.z;
}

// pattern: long_mad_sat
// The product is small, and only the sum overflows.
// launch: global 1, local 1
// argument: out[1] = 7L
kernel void test(global long* out) {
  out[0] = mad_sat(1L, 1L, LONG_MAX);
}

// pattern: vector_mad_sat
// A negative product is not an overflow, in a vector as in a scalar.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: factor = 6
kernel void test(global int* out, int factor) {
  const int gid = get_global_id(0);
  out[gid] = mad_sat((int8)(factor), (int8)(-1), (int8)(gid + 6)).s0;
}

// pattern: negative_long_remainder
// The remainder has the dividend's sign, so a mask cannot stand for it.
// launch: global 1, local 1
// argument: out[1] = 7
kernel void test(global int* out) {
  out[0] = ((int)get_group_id(0) - 1) % 1024L;
}

// pattern: vector_remainder_of_one
// An optimizer turns 1 % x into the test x != 1, whose true lanes it extends with zeros.
// launch: global 1, local 1
// argument: out[1] = 7
// argument: in[1] = (int4)(2)
kernel void test(global int* out, global const int4* in) {
  const int4 remainders = (int4)(1) % (in[0] & (int4)(63));
  out[0] = remainders.x + remainders.y;
}
