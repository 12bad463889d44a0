// Calls clblast.dll through CLBlast's own header, and prints what it gets.
#include <clblast_c.h>

#include "device.h"

static CLBlastStatusCode gemm(size_t leading_a, cl_mem result, cl_event* done) {
  return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, M, N, K, 2,
                      upload_matrix(a, M * K, 7), 0, leading_a, upload_matrix(b, K * N, 11), 0, N,
                      3, result, 0, N, &queue, done);
}

int main(void) {
  open_device();

  const cl_mem result = upload_matrix(c, M * N, 5);
  cl_event done = NULL;
  REQUIRE(gemm(K, result, &done));
  REQUIRE(clWaitForEvents(1, &done));
  print_right_elements(result);

  double numbers[1000];
  double dot = 0;
  for (int i = 0; i < 1000; ++i) {
    numbers[i] = i + 1;
  }
  const cl_mem x = upload(numbers, sizeof numbers);
  const cl_mem sum = upload(&dot, sizeof dot);
  REQUIRE(CLBlastDdot(1000, sum, 0, x, 0, 1, x, 0, 1, &queue, NULL));
  download(sum, &dot, sizeof dot);
  printf("dot: %.1f\n", dot);

  // Windows passes a scalar of 8 bytes in a register, and one of 16 bytes by its address.
  cl_float2 narrow = {{1, 2}};
  const cl_mem narrow_buffer = upload(&narrow, sizeof narrow);
  REQUIRE(CLBlastCscal(1, (cl_float2){{3, 4}}, narrow_buffer, 0, 1, &queue, NULL));
  download(narrow_buffer, &narrow, sizeof narrow);
  printf("cscal: %g %g\n", narrow.s[0], narrow.s[1]);
  REQUIRE(CLBlastZscal(1, (cl_double2){{5, 6}}, x, 0, 1, &queue, NULL));
  download(x, numbers, sizeof numbers);
  printf("zscal: %g %g\n", numbers[0], numbers[1]);

  printf("short leading dimension: %d\n", gemm(K - 1, result, NULL));
  // It ends without CLBlastClearCache, as most programs do.
  return 0;
}
