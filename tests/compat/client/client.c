// Adds twice one vector of halves to another, through the interface of its language.
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __cplusplus
#include <clblast.h>
#else
#include <clblast_c.h>
#endif
#include <clblast_half.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  half values[] = {FloatToHalf(1.5F), FloatToHalf(4)};
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_mem y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
#ifdef __cplusplus
  const int status = static_cast<int>(clblast::Axpy(2, FloatToHalf(2), x, 0, 1, y, 0, 1, &queue));
#else
  const int status = CLBlastHaxpy(2, FloatToHalf(2), x, 0, 1, y, 0, 1, &queue, NULL);
#endif
  clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%d: %g %g\n", status, HalfToFloat(values[0]), HalfToFloat(values[1]));
  return 0;
}
