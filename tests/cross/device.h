// What the programs for Windows share: a queue on the first device, buffers, and a GEMM problem.
#pragma once

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;

static void require(int status, const char* call) {
  if (status != 0) {
    printf("%s gave status %d\n", call, status);
    exit(1);
  }
}
#define REQUIRE(call) require(call, #call)

static void open_device(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  REQUIRE(clGetPlatformIDs(1, &platform, NULL));
  REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "clCreateCommandQueue");
}

static cl_mem upload(void* data, size_t bytes) {
  cl_int status;
  const cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &status);
  require(status, "clCreateBuffer");
  return buffer;
}

static void download(cl_mem buffer, void* data, size_t bytes) {
  REQUIRE(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

// Row-major matrices of small integers, so that the product is exact in any order of summing.
enum { M = 67, N = 45, K = 131 };
static float a[M][K], b[K][N], c[M][N];

static cl_mem upload_matrix(void* matrix, int count, int period) {
  for (int i = 0; i < count; ++i) {
    ((float*)matrix)[i] = (float)(i % period - 3);
  }
  return upload(matrix, count * sizeof(float));
}

// Prints how many elements of the buffer equal those of 2 a b + 3 c.
static void print_right_elements(cl_mem buffer) {
  static float result[M][N];
  download(buffer, result, sizeof result);
  int right = 0;
  for (int i = 0; i < M; ++i) {
    for (int j = 0; j < N; ++j) {
      float expected = 3 * c[i][j];
      for (int k = 0; k < K; ++k) {
        expected += 2 * a[i][k] * b[k][j];
      }
      right += result[i][j] == expected;
    }
  }
  printf("gemm: %d of %d right\n", right, M * N);
}
