// libclvet's BLAS: fits a line to points, given the QR factors of their matrix.
#include <clvet/blas.hpp>

#include <cstdio>
#include <vector>

namespace blas = clvet::blas;

namespace {

cl_mem upload(cl_context context, std::vector<float> values) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data(),
                        nullptr);
}

void fit(cl_context context, cl_command_queue queue) {
  // The points' x are -1, -1, 1 and 1. Both factors are written row by row.
  const blas::Matrix<float> q = {upload(context, {.5, -.5, .5, -.5, .5, .5, .5, .5}), 4, 2,
                                 blas::Layout::row_major};
  const blas::Matrix<float> r = {upload(context, {2, 0, 0, 2}), 2, 2, blas::Layout::row_major};
  const blas::Vector<float> y = {upload(context, {0, 2, 4, 6}), 4};
  const blas::Vector<float> line = {upload(context, {0, 0}), 2};

  // line = inverse(r) q^T y. Transposes and triangles belong to the views. The calls only enqueue.
  blas::gemv(queue, 1, transposed(q), y, 0, line);
  cl_event done = nullptr;
  blas::trsv(queue, triangular(r, blas::Triangle::upper), line, {.done = &done});

  std::vector<float> found(2);
  clEnqueueReadBuffer(queue, line.buffer, CL_TRUE, 0, 2 * sizeof(float), found.data(), 1, &done,
                      nullptr);
  std::printf("y = %g + %g x\n", found[0], found[1]);

  try {
    blas::gemv(queue, 1, q, y, 0, line);
  } catch (const clvet::ArgumentError& error) {
    std::printf("refused: %s\n", error.what());
  }
  clReleaseEvent(done);
  for (cl_mem buffer : {q.buffer, r.buffer, y.buffer, line.buffer}) {
    clReleaseMemObject(buffer);
  }
}

}  // namespace

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
    std::fputs("There is no OpenCL device.\n", stderr);
    return 1;
  }
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  int status = 0;
  try {
    fit(context, queue);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  clvet::release_kernels(context);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return status;
}
