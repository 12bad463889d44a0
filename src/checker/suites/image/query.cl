#ifdef WITH_DEPTH
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif
#ifdef WITH_VOLUME
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef SECOND_QUALIFIER
#define IMAGES QUALIFIER IMAGE_TYPE first, SECOND_QUALIFIER IMAGE_TYPE second
#define FOR_EACH_IMAGE(ASK) ASK(first); answers += 8; ASK(second)
#else
#define IMAGES QUALIFIER IMAGE_TYPE first
#define FOR_EACH_IMAGE(ASK) ASK(first)
#endif

#if AXIS_COUNT == 1
#define ASK_AXES(image) answers[0] = get_image_width(image)
#elif AXIS_COUNT == 2
#define ASK_AXES(image)                 \
  answers[0] = get_image_width(image);  \
  answers[1] = get_image_height(image); \
  vstore2(get_image_dim(image), 2, answers)
#else
#define ASK_AXES(image)                 \
  answers[0] = get_image_width(image);  \
  answers[1] = get_image_height(image); \
  answers[2] = get_image_depth(image);  \
  vstore4(get_image_dim(image), 1, answers)
#endif
#ifdef WITH_LAYERS
#define ASK_SIZE(image) ASK_AXES(image); answers[AXIS_COUNT] = (int)get_image_array_size(image)
#else
#define ASK_SIZE(image) ASK_AXES(image)
#endif
kernel void query_size(IMAGES, global int* answers) {
  answers += 16 * get_global_id(0);
  FOR_EACH_IMAGE(ASK_SIZE);
}

#define ASK_ORDER(image) answers[0] = get_image_channel_order(image)
kernel void query_channel_order(IMAGES, global int* answers) {
  answers += 16 * get_global_id(0);
  FOR_EACH_IMAGE(ASK_ORDER);
}

#define ASK_TYPE(image) answers[0] = get_image_channel_data_type(image)
kernel void query_channel_data_type(IMAGES, global int* answers) {
  answers += 16 * get_global_id(0);
  FOR_EACH_IMAGE(ASK_TYPE);
}
