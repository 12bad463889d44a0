kernel void scale(int n, float a, global const float* x, global float* y, global int* rank) {
  const int i = get_global_id(0);
  if (i < n) {
    y[i] += a * x[i];
    rank[i] = i + STEP * (i == 60);
  }
}

kernel void ranks(int n, global int* rank) {
  const int i = get_global_id(0);
  rank[i] = i;
}

kernel void mirror(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, sampler, (int2)(get_global_size(0) - 1 - at.x, at.y)));
}
