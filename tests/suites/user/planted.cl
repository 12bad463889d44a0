// Each group sums its share of x. BUG plants one of the usual mistakes, or with 0 none.
#define GROUP 64

inline int share(global const int* x, int i, int n) { return i < n ? x[i] : 0; }

kernel void sum(global int* x, global int* parts, global int* total, global float* y, int n) {
  local int shared[GROUP];
  const int item = get_local_id(0);
  const int i = get_global_id(0);
  const int unused = BUG == 1 ? x[i] : 0;  // a stray read whose value is not used
  if (BUG == 2 && item == GROUP - 1) shared[item + 1] = 0;  // an overrun of local memory
  shared[item] = share(x, i, n);
  if (BUG != 3) barrier(CLK_LOCAL_MEM_FENCE);  // a missing barrier
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    // It counts down, so a device that runs work-items in order happens to be right without one.
    const int place = GROUP - 1 - item;
    if (place < distance) shared[item] += shared[item - distance];
    if (BUG != 4 || distance > 16) barrier(CLK_LOCAL_MEM_FENCE);  // an assumed warp size
  }
  if (item == GROUP - 1) {
    if (BUG != 5 || i < GROUP) parts[get_group_id(0)] = shared[item];  // output not written
  }
  if (BUG == 6) *total += share(x, i, n);  // an addition that is not atomic
  if (BUG != 6) atomic_add(total, share(x, i, n));
  if (BUG == 7 ? i <= n : i < n) {  // off by one
    const int next = BUG == 8 ? i + 1 : min(i + 1, n - 1);  // a read past the end
    const float value = BUG == 9 ? x[next] / 4 : x[next] / 4.0f;  // a division of integers
    y[i] = BUG == 10 ? y[i] + value : value;  // an output that is read
  }
  if (BUG == 11 && i == n - 1) y[i] = 0;  // a wrong edge
  if (BUG == 12 && i == 0) x[0] = x[0] + 1;  // a changed input
}
