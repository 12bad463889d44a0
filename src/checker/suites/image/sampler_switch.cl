// A program of its own, since some compilers do not survive it.
const sampler_t unchecked = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t to_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sampler_switch(read_only image2d_t source, uint choice, write_only image2d_t target) {
  const int2 own_pixel = (int2)((int)get_global_id(0) % 8, (int)get_global_id(0) / 8);
  const int2 right = own_pixel + (int2)(1, 0);
  uint4 color = 0;
  switch (choice) {
    case 0:
      color = read_imageui(source, to_edge, right);
      break;
    case 1:
      color = read_imageui(source, to_border, right);
      break;
    case 2:
      color = read_imageui(source, unchecked, right);
      break;
  }
  write_imageui(target, own_pixel, color);
}
