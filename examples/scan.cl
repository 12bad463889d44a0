// One pass of Hillis and Steele's scan: each number takes in the one that is `distance` before it.
kernel void scan_pass(global const uint* from, global uint* to, int n, int distance) {
  const int i = get_global_id(0);
  if (i < n) {
    to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
  }
}

// Turns the running sums into the place where each item begins.
kernel void shift(global const uint* sums, global uint* starts, int n) {
  const int i = get_global_id(0);
  if (i < n) {
    starts[i] = i > 0 ? sums[i - 1] : 0;
  }
}
