// The yardstick for kernels that are bound by memory: a plain copy, in the best shape for each
// kind of device. `count` is in vectors.

kernel void copy_gpu(global const uint4* restrict source, global uint4* restrict target,
                     uint count) {
  const size_t i = get_global_id(0);
  if (i < count) {
    target[i] = source[i];
  }
}

kernel void copy_cpu(global const uint16* restrict source, global uint16* restrict target,
                     uint count) {
  const size_t share = (count + get_global_size(0) - 1) / get_global_size(0);
  const size_t first = get_global_id(0) * share;
  const size_t end = min(first + share, (size_t)count);
  for (size_t i = first; i < end; ++i) {
    target[i] = source[i];
  }
}
