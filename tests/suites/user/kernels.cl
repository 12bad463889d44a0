// Small kernels, right and wrong, in one program so that the tests compile it once.
#define ARGUMENTS global float *in, global float *out, int n
#define FOR_MY(i) const int i = get_global_id(0); if (i < n)

kernel void twice(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i]; }
kernel void twice_again(ARGUMENTS) { FOR_MY(i) out[i] = in[i] + in[i]; }
kernel void three_ulps_off(ARGUMENTS) { FOR_MY(i) out[i] = as_float(as_int(2 * in[i]) + 3); }
kernel void overruns(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i]; else if (i == n) out[i] = 0; }
kernel void underruns(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i]; else if (i == n) out[-1] = 0; }
kernel void copies_guards(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i]; else out[i] = in[i]; }
kernel void spoils_input(ARGUMENTS) { FOR_MY(i) { out[i] = 2 * in[i]; in[i] = 0; } }
kernel void skips_last(ARGUMENTS) { FOR_MY(i) if (i < n - 1) out[i] = 2 * in[i]; }
kernel void reads_beyond(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i] + 0 * in[i + 1]; }
kernel void accumulates(ARGUMENTS) { FOR_MY(i) out[i] += 2 * in[i]; }
kernel void minds_group(ARGUMENTS) { FOR_MY(i) out[i] = 2 * in[i] + get_local_id(0); }
kernel void crashes(ARGUMENTS) { *(global volatile float*)(size_t)(n - n / n * n) = 1; }
kernel void never_ends(ARGUMENTS) { while (((global volatile float*)in)[0] < 5) {} }

// Right in groups of up to 8.
kernel void small_groups(ARGUMENTS) { FOR_MY(i) out[i] = get_local_id(0) < 8 ? 2 * in[i] : 0; }

kernel void count(global ulong* out, ulong first) {
  out[get_global_id(0)] = first + get_global_id(0);
}

kernel void scale3(global float3* points, float3 factor) { points[get_global_id(0)] *= factor; }

kernel void to_half(global const float* in, global half* out) {
  vstore_half(in[get_global_id(0)], get_global_id(0), out);
}

kernel void pixels(read_only image2d_t in, sampler_t sampler, global float4* out, int shift) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  out[at.y * get_global_size(0) + at.x] = read_imagef(in, sampler, at + (int2)(shift, 0));
}

kernel void paint(global const float4* in, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, in[at.y * get_global_size(0) + at.x]);
}
