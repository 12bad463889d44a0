#ifdef WITH_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define WIDEN(color) convert_float4(color)
#elif defined(WITH_DEPTH)
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#define WIDEN(depth) (float4)(depth, 0.0f, 0.0f, 1.0f)
#else
#define WIDEN(color) (color)
#endif

kernel void read_samplerless(read_only IMAGE_TYPE image, global const int4* at,
                             global COLOR_TYPE* colors, uint count) {
  const uint i = get_global_id(0);
  if (i < count) {
    colors[i] = WIDEN(READ_IMAGE(image, at[i].AXES));
  }
}

#ifndef OVER_BUFFER
kernel void read_argument(read_only IMAGE_TYPE image, global const int4* at,
                          global COLOR_TYPE* colors, uint count, sampler_t sampler, uint by_int) {
  const uint i = get_global_id(0);
  if (i < count && by_int) {
    colors[i] = WIDEN(READ_IMAGE(image, sampler, at[i].AXES));
  } else if (i < count) {
    colors[i] = WIDEN(READ_IMAGE(image, sampler, as_float4(at[i]).AXES));
  }
}
#endif

#ifndef OVER_BUFFER
// `chosen` has a bit for each read. With an `else` between them a compiler could merge the reads
// and pick a sampler at run time, which is a promise of its own (image/usage).
#define READ_IF(bit, sampler, coordinates)                             \
  if (i < count && (chosen & (1 << bit))) {                            \
    colors[i] = WIDEN(READ_IMAGE(image, sampler, coordinates.AXES));   \
  }
#define UNNORMALIZED(address, filter) CLK_NORMALIZED_COORDS_FALSE | address | filter
const sampler_t none = UNNORMALIZED(CLK_ADDRESS_NONE, CLK_FILTER_NEAREST);
const sampler_t edge = UNNORMALIZED(CLK_ADDRESS_CLAMP_TO_EDGE, CLK_FILTER_NEAREST);
const sampler_t border = UNNORMALIZED(CLK_ADDRESS_CLAMP, CLK_FILTER_NEAREST);
const sampler_t none_linear = UNNORMALIZED(CLK_ADDRESS_NONE, CLK_FILTER_LINEAR);
const sampler_t edge_linear = UNNORMALIZED(CLK_ADDRESS_CLAMP_TO_EDGE, CLK_FILTER_LINEAR);
const sampler_t border_linear = UNNORMALIZED(CLK_ADDRESS_CLAMP, CLK_FILTER_LINEAR);
kernel void read_unnormalized(read_only IMAGE_TYPE image, global const int4* at,
                              global COLOR_TYPE* colors, uint count, uint chosen) {
  const uint i = get_global_id(0);
  READ_IF(0, none, as_float4(at[i]))
  READ_IF(1, edge, as_float4(at[i]))
  READ_IF(2, border, as_float4(at[i]))
#ifdef MAY_FILTER
  READ_IF(5, none_linear, as_float4(at[i]))
  READ_IF(6, edge_linear, as_float4(at[i]))
  READ_IF(7, border_linear, as_float4(at[i]))
#endif
  READ_IF(10, none, at[i])
  READ_IF(11, edge, at[i])
  READ_IF(12, border, at[i])
}
#endif

#ifndef OVER_BUFFER
// A kernel of its own, since the samplers that one kernel uses on an image must agree in this.
#define NORMALIZED_IF(bit, address, filter)                                     \
  const sampler_t sampler##bit = CLK_NORMALIZED_COORDS_TRUE | address | filter; \
  if (i < count && (chosen & (1 << bit))) {                                     \
    colors[i] = WIDEN(READ_IMAGE(image, sampler##bit, as_float4(at[i]).AXES));  \
  }
kernel void read_normalized(read_only IMAGE_TYPE image, global const int4* at,
                            global COLOR_TYPE* colors, uint count, uint chosen) {
  const uint i = get_global_id(0);
  NORMALIZED_IF(0, CLK_ADDRESS_NONE, CLK_FILTER_NEAREST)
  NORMALIZED_IF(1, CLK_ADDRESS_CLAMP_TO_EDGE, CLK_FILTER_NEAREST)
  NORMALIZED_IF(2, CLK_ADDRESS_CLAMP, CLK_FILTER_NEAREST)
  NORMALIZED_IF(3, CLK_ADDRESS_REPEAT, CLK_FILTER_NEAREST)
  NORMALIZED_IF(4, CLK_ADDRESS_MIRRORED_REPEAT, CLK_FILTER_NEAREST)
#ifdef MAY_FILTER
  NORMALIZED_IF(5, CLK_ADDRESS_NONE, CLK_FILTER_LINEAR)
  NORMALIZED_IF(6, CLK_ADDRESS_CLAMP_TO_EDGE, CLK_FILTER_LINEAR)
  NORMALIZED_IF(7, CLK_ADDRESS_CLAMP, CLK_FILTER_LINEAR)
  NORMALIZED_IF(8, CLK_ADDRESS_REPEAT, CLK_FILTER_LINEAR)
  NORMALIZED_IF(9, CLK_ADDRESS_MIRRORED_REPEAT, CLK_FILTER_LINEAR)
#endif
}
#endif
