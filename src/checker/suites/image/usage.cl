// Each program has just one of these kernels, since a kernel that comes before another can hide a
// compiler's defect in it. The images are 8 pixels wide, and there is a work-item for each pixel.
int2 own_pixel(void) {
  return (int2)((int)get_global_id(0) % 8, (int)get_global_id(0) / 8);
}

#ifdef KERNEL_add_one
kernel void add_one(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  write_imageui(target, own_pixel(), read_imageui(source, sampler, own_pixel()) + 1);
}
#endif

#ifdef KERNEL_shift
kernel void shift(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  write_imageui(target, own_pixel(), read_imageui(source, sampler, own_pixel() + (int2)(1, 0)));
}
#endif

#ifdef KERNEL_accumulate
kernel void accumulate(read_only image2d_t sums, read_only image2d_t source, sampler_t sampler,
                       write_only image2d_t target) {
  const uint4 right = read_imageui(source, sampler, own_pixel() + (int2)(1, 0));
  write_imageui(target, own_pixel(), read_imageui(sums, own_pixel()) + right);
}
#endif

#ifdef KERNEL_several_images
kernel void several_images(read_only image2d_t a, read_only image1d_array_t b,
                           read_only image2d_t c, write_only image2d_t sum,
                           write_only image2d_t difference) {
  const uint4 first = read_imageui(a, own_pixel());
  const uint4 second = read_imageui(b, own_pixel());
  const uint4 third = as_uint4(read_imagei(c, own_pixel()));
  write_imageui(sum, own_pixel(), first + second + third);
  write_imageui(difference, own_pixel(), first - second);
}
#endif

#ifdef KERNEL_two_samplers
const sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void two_samplers(read_only image2d_t a, read_only image2d_t b, sampler_t to_border,
                         write_only image2d_t target) {
  const int2 right = own_pixel() + (int2)(1, 0);
  write_imageui(target, own_pixel(),
                read_imageui(a, to_edge, right) + read_imageui(b, to_border, right));
}
#endif

#ifdef KERNEL_helper_functions
const sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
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
#endif

#ifdef KERNEL_helper_read
uint4 get(read_only image2d_t image) {
  return read_imageui(image, own_pixel());
}
kernel void helper_read(read_only image2d_t source, write_only image2d_t target) {
  write_imageui(target, own_pixel(), get(source));
}
#endif

#ifdef KERNEL_helper_write
void put(write_only image2d_t image, uint4 color) {
  write_imageui(image, own_pixel(), color);
}
kernel void helper_write(read_only image2d_t source, write_only image2d_t target) {
  put(target, read_imageui(source, own_pixel()));
}
#endif

#ifdef KERNEL_helper_query
uint2 size_of(read_only image2d_t image) {
  return (uint2)(get_image_width(image), get_image_height(image));
}
kernel void helper_query(read_only image2d_t a, read_only image2d_t b,
                         write_only image2d_t target) {
  write_imageui(target, own_pixel(), (uint4)(size_of(a), size_of(b)));
}
#endif

#ifdef KERNEL_helper_sampler_argument
float4 sample(read_only image2d_t image, sampler_t sampler, float2 at) {
  return read_imagef(image, sampler, at);
}
kernel void helper_sampler_argument(read_only image2d_t source, write_only image2d_t target,
                                    sampler_t to_border) {
  const float2 right = convert_float2(own_pixel()) + (float2)(1.5f, 0.5f);
  write_imageui(target, own_pixel(), as_uint4(sample(source, to_border, right)));
}
#endif

#ifdef KERNEL_helper_constant_sampler
const sampler_t to_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
float4 sample(read_only image2d_t image, sampler_t sampler, float2 at) {
  return read_imagef(image, sampler, at);
}
kernel void helper_constant_sampler(read_only image2d_t source, write_only image2d_t target) {
  const float2 right = convert_float2(own_pixel()) + (float2)(1.5f, 0.5f);
  write_imageui(target, own_pixel(), as_uint4(sample(source, to_border, right)));
}
#endif
