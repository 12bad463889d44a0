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
    shares[i] = exp(logits[i] - largest);
    sum += shares[i];
  }
  sum = across_group(shared, sum, false);
  for (int i = get_local_id(0); i < columns; i += GROUP) {
    shares[i] /= sum;
  }
}

// One work-item for each row.
kernel void softmax_plain(global const float* logits, global float* shares, int columns) {
  const int first = get_global_id(0) * columns;
  float largest = -INFINITY;
  float sum = 0;
  for (int i = first; i < first + columns; ++i) {
    largest = fmax(largest, logits[i]);
  }
  for (int i = first; i < first + columns; ++i) {
    sum += exp(logits[i] - largest);
  }
  for (int i = first; i < first + columns; ++i) {
    shares[i] = exp(logits[i] - largest) / sum;
  }
}
