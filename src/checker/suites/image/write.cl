#ifdef WITH_VOLUME
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef WITH_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define NARROW(color) convert_half4(color)
#define WIDEN(color) convert_float4(color)
#elif defined(WITH_DEPTH)
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#define NARROW(color) (color).x
#define WIDEN(depth) (float4)(depth, 0.0f, 0.0f, 1.0f)
#else
#define NARROW(color) (color)
#define WIDEN(color) (color)
#endif

#ifndef WITH_READ_WRITE
kernel void write_pixels(write_only IMAGE_TYPE image, global const int4* at,
                         global const COLOR_TYPE* colors, uint count) {
  const uint i = get_global_id(0);
  if (i < count) {
    WRITE_IMAGE(image, at[i].AXES, NARROW(colors[i]));
  }
}
#endif

#ifdef WITH_READ_WRITE
kernel void read_write_pixels(read_write IMAGE_TYPE image, global const int4* at,
                              global const COLOR_TYPE* colors, uint count,
                              global COLOR_TYPE* seen) {
  const uint i = get_global_id(0);
  if (i < count) {
    seen[2 * i] = WIDEN(READ_IMAGE(image, at[i].AXES));
    WRITE_IMAGE(image, at[i].AXES, NARROW(colors[i]));
#ifdef WITH_BARRIER
  }
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  if (i < count) {
#else
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
#endif
    seen[2 * i + 1] = WIDEN(READ_IMAGE(image, at[i].AXES));
  }
}
#endif
