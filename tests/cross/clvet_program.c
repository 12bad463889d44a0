// Calls clvet.dll, and prints what it gets.
#include <clvet/clvet.h>
#include <windows.h>

#include "device.h"

static void gemm(const clvet_request* request) {
  const clvet_matrix left = {upload_matrix(a, M * K, 7), M, K, .layout = CLVET_ROW_MAJOR};
  const clvet_matrix right = {upload_matrix(b, K * N, 11), K, N, .layout = CLVET_ROW_MAJOR};
  const clvet_matrix result = {upload_matrix(c, M * N, 5), M, N, .layout = CLVET_ROW_MAJOR};
  REQUIRE(clvet_gemm(request, &(clvet_scalar){2}, &left, &right, &(clvet_scalar){3}, &result));
  print_right_elements(result.buffer);
}

static void nrm2(const clvet_request* request) {
  float numbers[] = {3, -4, 12};
  const clvet_vector x = {upload(numbers, sizeof numbers), 3};
  const clvet_element result = {upload(numbers, sizeof(float))};
  REQUIRE(clvet_nrm2(request, &x, &result));
  download(result.buffer, numbers, sizeof(float));
  printf("nrm2: %g\n", numbers[0]);
}

// The small tiles and the two threads make the library start a thread of its own.
static void convert(void) {
  enum { WIDTH = 1021, HEIGHT = 1000 };
  static unsigned char bgr[WIDTH * HEIGHT * 3], rgb[WIDTH * HEIGHT * 3];
  for (size_t i = 0; i < sizeof bgr; ++i) {
    bgr[i] = (unsigned char)(i % 251);
  }
  const clvet_host_image source = {bgr, WIDTH, HEIGHT, 3, CLVET_DEPTH_U8};
  const clvet_host_image target = {rgb, WIDTH, HEIGHT, 3, CLVET_DEPTH_U8};
  const clvet_host_options options = {.threads = 2, .tile_bytes = 1 << 18, .always_copy = 1};
  REQUIRE(clvet_convert_host(queue, clvet_color_code("bgr2rgb"), &source, &target, &options));
  int right = 0;
  for (size_t i = 0; i < sizeof bgr; i += 3) {
    right += rgb[i] == bgr[i + 2] && rgb[i + 1] == bgr[i + 1] && rgb[i + 2] == bgr[i];
  }
  printf("bgr2rgb: %d of %d right\n", right, WIDTH * HEIGHT);
}

// It runs in a thread that Windows starts, which the DLL's C++ runtime has never seen.
static DWORD WINAPI fail(void* request) {
  const clvet_status status = clvet_scal(request, &(clvet_scalar){2}, &(clvet_vector){NULL, 3});
  printf("null buffer: %d, %s\n", status, clvet_error_message());
  return 0;
}

int main(void) {
  open_device();
  clvet_request request = {queue, CLVET_F32};
  gemm(&request);
  nrm2(&request);
  convert();
  WaitForSingleObject(CreateThread(NULL, 0, fail, &request, 0, NULL), INFINITE);
  printf("this thread's message: '%s'\n", clvet_error_message());
  fail(&request);
  return 0;
}
