// ../softmax.cl with a bug: the exponentials pass through half precision.

// Gives every work-item the largest of the group's values, or their sum.
float across_group(local float* shared, float value, bool takes_largest) {
  const int item = get_local_id(0);
  shared[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    if (item < distance) {
      const float other = shared[item + distance];
      shared[item] = takes_largest ? fmax(shared[item], other) : shared[item] + other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float result = shared[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

// The softmax of each row, by one work-group. Taking the largest away keeps exp from overflowing.
kernel void softmax(global const float* logits, global float* shares, int columns) {
  local float shared[GROUP];
  logits += get_group_id(0) * columns;
  shares += get_group_id(0) * columns;
  float largest = -INFINITY;
  for (int i = get_local_id(0); i < columns; i += GROUP) {
    largest = fmax(largest, logits[i]);
  }
  largest = across_group(shared, largest, true);
  float sum = 0;
  for (int i = get_local_id(0); i < columns; i += GROUP) {
    ushort small;
    vstore_half(exp(logits[i] - largest), 0, (half*)&small);
    shares[i] = vload_half(0, (half*)&small);
    sum += shares[i];
  }
  sum = across_group(shared, sum, false);
  for (int i = get_local_id(0); i < columns; i += GROUP) {
    shares[i] /= sum;
  }
}
