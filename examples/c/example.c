// Multiplies two matrices and converts a pixel, through libclvet's C interface.
#define CL_TARGET_OPENCL_VERSION 120
#include <clvet/clvet.h>
#include <stdio.h>
#include <stdlib.h>

static void check(clvet_status status) {
  if (status != CLVET_SUCCESS) {
    fprintf(stderr, "status %d: %s\n", status, clvet_error_message());
    exit(1);
  }
}

static cl_mem upload(cl_context context, float* values, size_t count) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(float), values, NULL);
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
    fprintf(stderr, "There is no OpenCL device.\n");
    return 1;
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  // c = a a^T. A field that is left out has its default.
  float values[] = {1, 2, 3, 4, 5, 6};
  float product[4] = {0};
  const clvet_matrix a = {
      .buffer = upload(context, values, 6), .rows = 2, .columns = 3, .layout = CLVET_ROW_MAJOR};
  const clvet_matrix c = {.buffer = upload(context, product, 4), .rows = 2, .columns = 2};
  clvet_matrix b = a;
  b.transpose = 1;
  const clvet_request request = {.queue = queue, .type = CLVET_F32};
  const clvet_scalar one = {.real = 1};
  const clvet_scalar zero = {.real = 0};
  check(clvet_gemm(&request, &one, &a, &b, &zero, &c));
  clEnqueueReadBuffer(queue, c.buffer, CL_TRUE, 0, sizeof product, product, 0, NULL, NULL);
  printf("a a^T: %g %g %g %g\n", product[0], product[1], product[2], product[3]);

  // One pixel in host memory, converted in place.
  unsigned char pixel[] = {0, 128, 255};
  const clvet_host_image image = {.data = pixel, .width = 1, .height = 1, .channels = 3};
  check(clvet_convert_host(queue, clvet_color_code("bgr2hsv"), &image, &image, NULL));
  printf("orange in HSV: %d %d %d\n", pixel[0], pixel[1], pixel[2]);

  check(clvet_release_kernels(context));
  clReleaseMemObject(a.buffer);
  clReleaseMemObject(c.buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
