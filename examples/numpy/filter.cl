// Appends the samples that are above a threshold, in whatever order the work-items come.
kernel void filter(global const float* samples, float threshold, global float* kept,
                   global int* count) {
  const float sample = samples[get_global_id(0)];
  if (sample > threshold) {
    kept[atomic_inc(count)] = sample;
  }
}
