// A 3x3 binomial blur. The sampler repeats the pixels at the edges.
kernel void blur(read_only image2d_t source, write_only image2d_t target, sampler_t sampler) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (any(at >= get_image_dim(target))) {
    return;
  }
  float4 rows[3];
  for (int y = 0; y < 3; ++y) {
    rows[y] = read_imagef(source, sampler, at + (int2)(-1, y - 1)) +
              read_imagef(source, sampler, at + (int2)(0, y - 1)) * 2 +
              read_imagef(source, sampler, at + (int2)(1, y - 1));
  }
  write_imagef(target, at, (rows[0] + rows[1] * 2 + rows[2]) / 16);
}

// The definition, with no help from a sampler.
kernel void blur_plain(read_only image2d_t source, write_only image2d_t target) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      const int2 inside = clamp(at + (int2)(x, y), (int2)(0), get_image_dim(source) - 1);
      sum += read_imagef(source, inside) * (float)((2 - x * x) * (2 - y * y));
    }
  }
  write_imagef(target, at, sum / 16);
}
