// Branches, switches, loops and calls without a barrier.

// pattern: switch_on_two_bits
// An optimizer narrows the selector to an integer of two bits.
// launch: global 32, local 8
// argument: out[32] = 7
kernel void test(global int* out) {
  const uint gid = get_global_id(0);
  switch ((int)(gid & 3u)) {
    case 0:
    case 2:
      out[gid] += 1;
  }
}

// pattern: long_loop
// It makes more rounds than 16 bits count, and the optimizer cannot sum them in advance.
// launch: global 1, local 1
// argument: out[1] = 7
// argument: rounds = 70000u
kernel void test(global uint* out, uint rounds) {
  uint hash = 0u;
  for (uint round = 0u; round < rounds; round++) hash = hash * 31u + round;
  out[0] = hash;
}

// pattern: bounds_check_with_negated_id
// A vectorizer turns the condition into a bound on its loop over the work-items.
// launch: global 32, local 16
// argument: out[10] = 7
// argument: width = 5
kernel void test(global int* out, int width) {
  const int column = get_local_id(0);
  const int room = -column + width - 1;
  if (room >= 0) out[width * (int)get_group_id(0) + column] = 100 + room;
}

// pattern: loop_bounds_from_ids
// Both ends of each work-item's range depend on its ids, and some ranges are empty.
// launch: global 14, local 7
// argument: out[23] = 7
kernel __attribute__((reqd_work_group_size(7, 1, 1)))
void test(global int* out) {
  const int part = 7 * (int)get_group_id(0) + (int)get_local_id(0);
  if (8 - part > 0) {
    const int begin = part == 0 ? 0 : 3 * part - 1;
    const int end = part == 7 ? 23 : 3 * part + 2;
    for (int i = begin; i < end; i++) out[i] = -part;
  }
}

// pattern: return_from_nested_loops
// Some work-items leave both loops at once, and the others must still come to the last store.
// launch: global 16, local 16
// argument: out[16] = 7
// argument: size = 3
kernel void test(global int* out, int size) {
  const int gid = get_global_id(0);
  int sum = 0;
  for (int row = 0; row < size; row++) {
    for (int column = 0; column < size; column++) {
      if (row * size + column == gid) return;
      sum += column;
    }
  }
  out[gid] = sum;
}

// pattern: read_then_clear
// The load must stay before the store to the same place.
// launch: global 4, local 4
// argument: out[4] = 7
// argument: pending[2] = {3, 5}
kernel void test(global int* out, global int* pending) {
  if (get_global_id(0) == 0) {
    const int taken = pending[1];
    pending[1] = 0;
    out[0] += taken;
  }
}

// pattern: id_in_helper
// Without inlining, the helper must still know which work-item calls it.
// launch: global 8, local 4
// argument: out[8] = 7
int place(int first) {
  return first + (int)get_global_id(0);
}
kernel void test(global int* out) {
  out[get_global_id(0)] = place(10);
}

// pattern: volatile_after_false_condition
// The first half of the condition is false, so the volatile read must not decide the branch.
// launch: global 1, local 1
// argument: out[2] = 7
// argument: mode = 5
// argument: in[1] = 1
kernel void test(global int* out, int mode, global const int* in) {
  volatile int level = in[0];
  out[0] = 2;
  level = get_group_id(0) ? 1 : level;
  if (mode == 2 && level < 1) {
    out[1] = 1;
    return;
  }
  if (get_global_id(0)) level = 1;
}
