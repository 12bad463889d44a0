#ifdef WITH_DEPTH
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif
#ifdef WITH_VOLUME
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

kernel void query_size(QUALIFIER IMAGE_TYPE image, global int* answers) {
  answers += 8 * get_global_id(0);
  answers[0] = get_image_width(image);
#if AXIS_COUNT == 2
  answers[1] = get_image_height(image);
  vstore2(get_image_dim(image), 2, answers);
#elif AXIS_COUNT == 3
  answers[1] = get_image_height(image);
  answers[2] = get_image_depth(image);
  vstore4(get_image_dim(image), 1, answers);
#endif
#ifdef WITH_LAYERS
  answers[AXIS_COUNT] = (int)get_image_array_size(image);
#endif
}

kernel void query_channel_order(QUALIFIER IMAGE_TYPE image, global int* answers) {
  answers += 8 * get_global_id(0);
  answers[0] = get_image_channel_order(image);
}

kernel void query_channel_data_type(QUALIFIER IMAGE_TYPE image, global int* answers) {
  answers += 8 * get_global_id(0);
  answers[0] = get_image_channel_data_type(image);
}
