// ../reduction.cl with a bug: the steps of the tree do not wait for each other.

// Sums each run of GROUP * PER_ITEM numbers: the first pass of a reduction.
kernel void reduce(global const float* numbers, global float* sums, local float* partial, int n) {
  const int item = get_local_id(0);
  const int first = get_group_id(0) * GROUP * PER_ITEM;
  float sum = 0;
  for (int k = 0; k < PER_ITEM; ++k) {
    const int i = first + k * GROUP + item;
    sum += i < n ? numbers[i] : 0;
  }
  partial[item] = sum;
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    if (item < distance) {
      partial[item] += partial[item + distance];
    }
  }
  if (item == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}
