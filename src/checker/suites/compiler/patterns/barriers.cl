// Barriers, which a CPU's compiler must turn into loops over the work-items. The interpreter gives
// each pattern's expected result, so all keep to its subset of OpenCL C.

// pattern: two_returns
// One group returns before the barrier, and one work-item of each other group after it.
// launch: global 12, local 4
// argument: out[12] = 7
kernel void test(global int* out) {
  const int gid = get_global_id(0);
  if (get_group_id(0) == 2) {
    out[gid] = 1;
    return;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 1) return;
  out[gid] = 2;
}

// pattern: negation_across_barrier
// A float that is linear in the id lives across a barrier, in a group that no vector width divides.
// No result is 0, which a lost value may be by chance.
// launch: global 45, local 15
// argument: out[45] = 7
kernel void test(global int* out) {
  const float negated = -(float)((int)get_global_id(0) + 100);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (int)negated;
}

// pattern: optional_barriers_in_nested_loops
// Each round must run once, though the compiler cannot know which barriers it will pass.
// launch: global 4, local 2
// argument: out[4] = 0
// argument: low = 1
// argument: high = 2
kernel void test(global int* out, int low, int high) {
  for (int row = 0; row < 2; row++) {
    for (int column = 0; column < 2; column++) {
      out[get_global_id(0)] += 1;
      if (high > low) barrier(CLK_LOCAL_MEM_FENCE);
      if (low > 0) barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] += 100;
    }
  }
  if (low > 0) barrier(CLK_LOCAL_MEM_FENCE);
}

// pattern: barrier_under_bounds_check
// The condition depends on the id, and holds for every work-item.
// launch: global 8, local 4
// argument: out[8] = 7
// argument: count = 8
kernel void test(global int* out, int count) {
  const int position = get_global_id(0) + 1;
  if (position <= count) {
    barrier(CLK_LOCAL_MEM_FENCE);
    out[position - 1] = position;
  }
}

// pattern: leader_after_barrier_loop
// Only the first work-item may run the last statement.
// launch: global 16, local 8
// argument: out[2] = 0
// argument: rounds = 3
kernel void test(global int* out, int rounds) {
  local int tile[8];
  const int lid = get_local_id(0);
  tile[lid] = lid;
  for (int round = 0; round < rounds; round++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int neighbor = tile[(lid + 1) % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[lid] += neighbor;
  }
  if (lid == 0) out[get_group_id(0)] += tile[0];
}

// pattern: barrier_in_divergent_loop
// All pass the barrier in the first two rounds, and some make more. Its basis is `policy`.
// launch: global 8, local 4
// argument: out[8] = 0
kernel void test(global int* out) {
  const int lid = get_local_id(0);
  for (int round = 0; round < 2 + lid; round++) {
    out[get_global_id(0)] += round;
    if (round < 2) barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// pattern: unreached_barrier_in_divergent_branch
// No work-item executes the barrier, so not all need enter the branch.
// launch: global 8, local 4
// argument: out[8] = 7
// argument: never = 0
kernel void test(global int* out, int never) {
  if (get_local_id(0) > 0) {
    if (never) barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
  }
}

// pattern: private_array_across_barrier
// Each work-item needs a copy of its own, with each element aligned.
// launch: global 6, local 3
// argument: out[6] = 7
// argument: place = 1
kernel void test(global int* out, int place) {
  const int gid = get_global_id(0);
  int4 rows[2] = {(int4)(gid), (int4)(1, 2, 3, 4)};
  rows[place].y += gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = rows[place].y + 10 * rows[1 - place].w;
}

// pattern: tree_reduction
// The group is no power of two, and the bound halves in each round.
// launch: global 26, local 13
// argument: out[2] = 7
// argument: tile[13]
kernel void test(global int* out, local int* tile) {
  const int lid = get_local_id(0);
  tile[lid] = get_global_id(0);
  for (int stride = 8; stride > 0; stride >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < stride && lid + stride < 13) tile[lid] += tile[lid + stride];
  }
  if (lid == 0) out[get_group_id(0)] = tile[0];
}

// pattern: id_after_skipped_barrier
// PoCL runs the first work-item alone to learn which way the group goes.
// launch: global 8, local 4
// argument: out[8] = 7
// argument: never = 0
kernel void test(global int* out, int never) {
  out[get_global_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (never) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] += 10;
}

// pattern: skipped_barrier_after_uniform_loop
// A compiler may put barriers of its own around a loop that all work-items run alike.
// launch: global 8, local 4
// argument: out[8] = 7
kernel void test(global int* out) {
  const int gid = get_global_id(0);
  const int group = get_group_id(0);
  for (int round = 0; round < group + 1; round++) out[gid] = (out[gid] + 5) ^ gid;
  if (group > 9) barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] += 100;
}

// pattern: endless_loop_beyond_the_last_id
// No work-item enters the loop, but the unused lanes of the last SIMD vector would.
// launch: global 66, local 33
// argument: out[66] = 7
kernel void test(global int* out) {
  if (!(get_global_id(0) < 66)) {
    for (int round = 1; 1; round++) barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = 9;
}

// pattern: sub_group_reduction
// The result does not depend on the size of the sub-groups.
// launch: global 8, local 4
// argument: out[8] = 7u
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void test(global uint* out) {
  const uint largest = sub_group_reduce_max(3u);
  out[get_global_id(0)] += largest;
}

// pattern: barrier_in_one_case
// The value that leaves the switch comes from a case with a barrier, or from one without.
// launch: global 2, local 2
// argument: out[2] = 7
kernel void test(global int* out) {
  local int tile[2];
  int result = INT_MAX;
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  switch (tile[1]) {
    case 7:
      result = 1;
      break;
    case 4:
      barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = result;
}

// pattern: many_optional_barriers
// There are 65,536 ways through these sixteen barriers, too many to copy the code for each.
// launch: global 4, local 4
// argument: out[4] = 7
// argument: mode = 3
void maybe_wait(global int* own, int mode, int step) {
  if (mode == step) barrier(CLK_GLOBAL_MEM_FENCE);
  *own += step;
}
void four_steps(global int* own, int mode, int first) {
  maybe_wait(own, mode, first);
  maybe_wait(own, mode, first + 1);
  maybe_wait(own, mode, first + 2);
  maybe_wait(own, mode, first + 3);
}
kernel void test(global int* out, int mode) {
  four_steps(out + get_global_id(0), mode, 0);
  four_steps(out + get_global_id(0), mode, 4);
  four_steps(out + get_global_id(0), mode, 8);
  four_steps(out + get_global_id(0), mode, 12);
}
