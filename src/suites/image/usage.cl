const sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The images are 8 pixels wide, and there is a work-item for each pixel.
int2 own_pixel(void) {
  return (int2)((int)get_global_id(0) % 8, (int)get_global_id(0) / 8);
}

kernel void add_one(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  write_imageui(target, own_pixel(), read_imageui(source, sampler, own_pixel()) + 1);
}

kernel void several_images(read_only image2d_t a, read_only image1d_array_t b,
                           read_only image2d_t c, write_only image2d_t sum,
                           write_only image2d_t difference) {
  const uint4 first = read_imageui(a, own_pixel());
  const uint4 second = read_imageui(b, own_pixel());
  const uint4 third = as_uint4(read_imagei(c, own_pixel()));
  write_imageui(sum, own_pixel(), first + second + third);
  write_imageui(difference, own_pixel(), first - second);
}

kernel void two_samplers(read_only image2d_t a, read_only image2d_t b, sampler_t to_border,
                         write_only image2d_t target) {
  const int2 right = own_pixel() + (int2)(1, 0);
  write_imageui(target, own_pixel(),
                read_imageui(a, to_edge, right) + read_imageui(b, to_border, right));
}

uint4 right_of(read_only image2d_t image, sampler_t sampler, int2 at) {
  return read_imageui(image, sampler, at + (int2)(1, 0));
}
void put(write_only image2d_t image, uint4 color) {
  write_imageui(image, own_pixel(), color);
}
kernel void helper_functions(read_only image2d_t a, read_only image2d_t b, sampler_t to_border,
                             write_only image2d_t target) {
  put(target, right_of(a, to_edge, own_pixel()) + right_of(b, to_border, own_pixel()));
}
