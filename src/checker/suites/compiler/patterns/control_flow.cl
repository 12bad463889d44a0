// Branches, switches and loops without a barrier.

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
// launch: global 48, local 16
// argument: out[12] = 7
// argument: last = 3
kernel void test(global int* out, int last) {
  const int lid = get_local_id(0);
  if (-1 * lid + last >= 0) out[(last + 1) * (int)get_group_id(0) + lid] = lid;
}

// pattern: loop_bounds_from_ids
// Both ends of each work-item's range depend on its ids, and some ranges are empty.
// launch: global 10, local 5
// argument: out[12] = 7
kernel __attribute__((reqd_work_group_size(5, 1, 1)))
void test(global int* out) {
  const int lid = get_local_id(0);
  const int group = get_group_id(0);
  if (5 - 5 * group - lid >= 0) {
    const int first = group + lid == 0 ? 0 : 10 * group + 2 * lid - 1;
    const int last = group == 1 && lid == 0 ? 9 : 2 * lid;
    for (int i = first; i <= last; i++) out[i] = -i;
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
