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
