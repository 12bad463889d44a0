// Calls libclvet from C99, and prints each result that is wrong. With an argument it calls every
// function, and without one only those that need few kernels.
#define CL_TARGET_OPENCL_VERSION 120
#include <clvet/clvet.h>
#include <stdio.h>
#include <string.h>

static cl_context context;
static cl_command_queue queue;
static clvet_request f32 = {.type = CLVET_F32};
static clvet_request c32 = {.type = CLVET_C32};
static const clvet_scalar one = {.real = 1};
static const clvet_scalar two = {.real = 2};
static int checks;
static int failures;

#define FLOATS(...) (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})
#define BUFFER(...) upload(FLOATS(__VA_ARGS__))
#define ELEMENT(...) (&(clvet_element){.buffer = BUFFER(__VA_ARGS__)})
#define PAIR(...) (&(clvet_vector){.buffer = BUFFER(__VA_ARGS__), .size = 2})
// A matrix of 2 by 2 that stores 1, 2, 3 and 4, with any other fields.
#define SQUARE(...) \
  (&(clvet_matrix){.buffer = BUFFER(1, 2, 3, 4), .rows = 2, .columns = 2, __VA_ARGS__})
#define GENERAL SQUARE(.structure = CLVET_GENERAL)
#define SYMMETRIC SQUARE(.structure = CLVET_SYMMETRIC)
#define LOWER SQUARE(.structure = CLVET_TRIANGULAR, .triangle = CLVET_LOWER)

#define CHECK(condition) record(__LINE__, condition)
// The call succeeds, and the view's buffer then begins with these numbers.
#define GIVES(call, view, ...) \
  CHECK((call) == CLVET_SUCCESS && holds((view)->buffer, FLOATS(__VA_ARGS__)))
#define REFUSES(call, start) \
  CHECK((call) == CLVET_INVALID_ARGUMENT && !strncmp(clvet_error_message(), start, strlen(start)))

static void record(int line, int is_right) {
  ++checks;
  if (!is_right) {
    ++failures;
    printf("line %d is wrong; the last message is '%s'\n", line, clvet_error_message());
  }
}

static cl_mem upload(void* values, size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
}

static int holds(cl_mem buffer, const float* expected, size_t bytes) {
  float found[16] = {0};
  int is_near = !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, found, 0, NULL, NULL);
  for (size_t i = 0; i < bytes / sizeof(float); ++i) {
    is_near = is_near && found[i] - expected[i] < 1e-5 && expected[i] - found[i] < 1e-5;
  }
  return is_near;
}

static void mistakes(void) {
  CHECK(clvet_version() == CLVET_VERSION_NUMBER && !strcmp(clvet_error_message(), ""));
  const clvet_vector* x = PAIR(1, 2);
  REFUSES(clvet_scal(NULL, &two, x), "request: it is null");
  REFUSES(clvet_scal(&f32, NULL, x), "alpha: it is null");
  REFUSES(clvet_scal(&f32, &two, NULL), "x: it is null");
  REFUSES(clvet_scal(&(clvet_request){.queue = queue}, &two, x), "type: ");
  REFUSES(clvet_scal(&(clvet_request){.type = CLVET_F32}, &two, x), "queue: ");
  REFUSES(clvet_scal(&(clvet_request){queue, CLVET_F32, {.wait_count = 1}}, &two, x),
          "events.wait_for: ");
  REFUSES(clvet_scal(&c32, &two, x), "x: it ends at byte 16");
  REFUSES(clvet_trmv(&f32, SQUARE(.layout = 101), x), "a.layout: ");
  REFUSES(clvet_trmv(&f32, SQUARE(.storage = -1), x), "a.storage: ");
  REFUSES(clvet_trmv(&f32, SQUARE(.structure = 4), x), "a.structure: ");
  REFUSES(clvet_trmv(&f32, SQUARE(.triangle = 2), x), "a.triangle: ");
  REFUSES(clvet_trmm(&f32, 2, &one, LOWER, GENERAL), "side: ");
  REFUSES(clvet_gemm(&f32, &one, SQUARE(.leading = 1), GENERAL, &one, GENERAL), "a.leading: ");
  REFUSES(clvet_gemmtr(&f32, &one, GENERAL, GENERAL, &one, GENERAL), "c.structure: ");
  REFUSES(clvet_gemmtr(&f32, &one, GENERAL, GENERAL, &one,
                       SQUARE(.structure = CLVET_TRIANGULAR, .unit_diagonal = 1)),
          "c.diagonal: ");
  REFUSES(clvet_search(&f32, 4, x, ELEMENT(0), 4), "kind: ");
  REFUSES(clvet_axpy_batched(&f32, x, x, NULL, 1), "members: ");
  REFUSES(clvet_set_path(queue, -1), "path: ");
  REFUSES(
      clvet_convert(queue, clvet_color_code("bgr2"), &(clvet_image){0}, &(clvet_image){0}, NULL),
      "code: -1");
  REFUSES(
      clvet_convert_host(queue, 0, &(clvet_host_image){.depth = 3}, &(clvet_host_image){0}, NULL),
      "source.depth: ");
  clvet_pinned* pinned = (clvet_pinned*)&pinned;
  REFUSES(clvet_pinned_create(queue, NULL, &pinned), "image: ");
  CHECK(pinned == NULL);
}

static void events(void) {
  cl_event start = clCreateUserEvent(context, NULL);
  cl_event done = NULL;
  const clvet_vector* x = PAIR(1, 2);
  CHECK(clvet_scal(&(clvet_request){queue, CLVET_F32, {&start, 1, &done}}, &two, x) == 0);
  cl_int state = CL_COMPLETE;
  clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  CHECK(state > CL_RUNNING);
  GIVES(clSetUserEventStatus(start, CL_COMPLETE), x, 2, 4);
}

static void products(void) {
  const clvet_matrix* c = GENERAL;
  GIVES(clvet_gemm(&f32, &two, SQUARE(.transpose = 1), GENERAL, &one, c), c, 11, 24, 25, 54);
  c = SQUARE(.layout = CLVET_ROW_MAJOR);
  GIVES(clvet_gemm(&f32, &one, GENERAL, GENERAL, &two, c), c, 9, 19, 16, 30);
  c = LOWER;
  GIVES(clvet_gemmtr(&f32, &one, GENERAL, GENERAL, &two, c), c, 9, 14, 3, 30);
}

static void colors(void) {
  CHECK(clvet_color_code("BGR2HSV") == 40 && clvet_color_code("bayergb2rgba") == 142);
  CHECK(clvet_color_code(NULL) == -1);
  const int32_t code = clvet_color_code("bgr2rgb");
  const clvet_image source = {BUFFER(0, 1, 2, 3, 0, 4, 5, 6), 1, 2, 3, CLVET_DEPTH_F32, 4, 16};
  const clvet_image target = {BUFFER(0, 0, 0, 0, 0, 0), 1, 2, 3, CLVET_DEPTH_F32, 0, 0};
  cl_event done = NULL;
  GIVES(clvet_convert(queue, code, &source, &target, &(clvet_events){.done = &done}), &target, 3, 2,
        1, 6, 5, 4);
  CHECK(clWaitForEvents(1, &done) == CL_SUCCESS);

  const clvet_host_image host = {(float[]){1, 2, 3, 0, 4, 5, 6}, 1, 2, 3, CLVET_DEPTH_F32, 16};
  clvet_host_image image = {.width = 1, .height = 2, .channels = 3, .depth = CLVET_DEPTH_F32};
  clvet_pinned* pinned = NULL;
  CHECK(clvet_pinned_create(queue, &image, &pinned) == CLVET_SUCCESS && image.step == 12);
  CHECK(clvet_convert_host(queue, code, &host, &image, &(clvet_host_options){.always_copy = 1}) ==
        0);
  CHECK(!memcmp(image.data, FLOATS(3, 2, 1, 6, 5, 4)));
  REFUSES(clvet_convert_host(queue, code, &host, &image, &(clvet_host_options){.tile_bytes = 1}),
          "options.tile_bytes");
  clvet_pinned_release(pinned);
  clvet_pinned_release(NULL);
}

static void codes(void) {
  clvet_code_info info;
  CHECK(clvet_describe_code(clvet_color_code("bgra2gray"), &info) == CLVET_SUCCESS &&
        !strcmp(info.name, "bgra2gray") && info.depths == 7 && info.source_channel_set == 24 &&
        info.target_channel_set == 2 && info.source_channels == 4 && info.target_channels == 1);
  CHECK(clvet_describe_code(clvet_color_code("bgr2lab") + CLVET_OPENCV_BITS, &info) == 0 &&
        info.depths == 1 << CLVET_DEPTH_U8);
  size_t width = 8;
  size_t height = 9;
  CHECK(clvet_target_size(clvet_color_code("yuv2bgr_nv12"), &width, &height) == 0 && height == 6);
  REFUSES(clvet_target_size(42, &width, &height), "code");
}

static void frames(void) {
  CHECK(clvet_pixel_format("YUV444P10LE") == CLVET_FORMAT_I444_10 && clvet_pixel_format("") == -1 &&
        clvet_pixel_format("bgr_planar") == CLVET_FORMAT_BGR_PLANAR);
  clvet_frame_layout layout;
  CHECK(clvet_lay_out_frame(CLVET_FORMAT_P010, 3, 3, 0, &layout) == CLVET_SUCCESS &&
        layout.planes == 2 && layout.offsets[1] == 18 && layout.row_bytes[1] == 8 &&
        layout.rows[1] == 2 && layout.bytes == 34);

  // White, and then the red of BT.709.
  unsigned char yuv[] = {235, 128, 128, 63, 102, 240};
  cl_mem in = upload(yuv, sizeof yuv);
  cl_mem out = BUFFER(0, 0, 0);
  clvet_frame source = {CLVET_FORMAT_NV12, 1, 1, {{in, 0, 0}, {in, 1, 0}}, 0};
  const clvet_frame target = {
      CLVET_FORMAT_RGB_PLANAR, 1, 1, {{out, 0, 0}, {out, 4, 0}, {out, 8, 0}}, CLVET_DEPTH_F32};
  const clvet_frame_options scaled = {.scale = (float[]){1, 2, 3}, .offset = (float[]){0, 0, 1}};
  GIVES(clvet_convert_frame(queue, &source, &target, &scaled, NULL), target.planes, 1, 2, 4);
  source.planes[1].offset = 5;
  REFUSES(clvet_convert_frame(queue, &source, &target, NULL, NULL), "source.planes[1].buffer");

  unsigned char rgb[3] = {0};
  const clvet_host_frame from = {CLVET_FORMAT_NV12, 1, 1, {{yuv, 3, 0}, {yuv, 4, 0}}, 0};
  const clvet_host_frame to = {CLVET_FORMAT_RGB, 1, 1, {{rgb, 0, 0}}, CLVET_DEPTH_U8};
  CHECK(clvet_convert_frame_host(queue, &from, &to, NULL, NULL) == 0 && rgb[0] == 255);
  CHECK(clvet_convert_frame_host(queue, &from, &to, &(clvet_frame_options){.matrix = CLVET_BT601},
                                 NULL) == 0 &&
        rgb[0] == 233);
  REFUSES(clvet_convert_frame_host(queue, &from, &to, &(clvet_frame_options){.siting = 6}, NULL),
          "options.siting");
}

static void level_1(void) {
  const clvet_element* e = ELEMENT(0);
  GIVES(clvet_rotg(&f32, ELEMENT(3), ELEMENT(4), e, ELEMENT(0)), e, 0.6F);
  e = ELEMENT(0, 0, 0, 0, 0);
  GIVES(clvet_rotmg(&f32, ELEMENT(4), ELEMENT(2), ELEMENT(2), ELEMENT(1), e), e, 0, 0, -0.5F,
        0.25F);
  const clvet_vector* x = PAIR(1, 2);
  const clvet_vector* y = PAIR(3, 4);
  GIVES(clvet_rot(&f32, x, y, 2, 1), y, 5, 6);
  GIVES(clvet_rotm(&f32, x, y, ELEMENT(-1, 1, 0, -1, 1)), x, 0, 2);
  GIVES(clvet_swap(&f32, x, y), x, 5, 6);
  GIVES(clvet_copy(&f32, &(clvet_vector){BUFFER(0, 1, 0, 2), 2, 1, -2, 0}, y), y, 2, 1);
  GIVES(clvet_axpy(&f32, &two, x, y), y, 12, 13);
  GIVES(clvet_had(&f32, &two, x, PAIR(1, -1), &one, y), y, 22, 1);
  y = PAIR(0, 0, 0, 0);
  const clvet_axpy_member members[] = {{two, 1, 0}, {one, 0, 2}};
  GIVES(clvet_axpy_batched(&f32, PAIR(1, 2, 3), y, members, 2), y, 4, 6, 1, 2);
  const clvet_vector* halves = PAIR(0);
  CHECK(clvet_copy_as(&f32, PAIR(1, 2.0001F), halves, CLVET_F16) == CLVET_SUCCESS);
  const clvet_matrix row = {.buffer = halves->buffer, .rows = 1, .columns = 2};
  x = &(clvet_vector){.buffer = BUFFER(1), .size = 1};
  const clvet_request mixed = {.queue = queue, .type = CLVET_F16_F32_F32};
  GIVES(clvet_gemv(&mixed, &one, &row, PAIR(1, 1e5F), &one, x), x, 200002);
  GIVES(clvet_scal(&c32, &(clvet_scalar){.imag = 1}, y), y, -6, 4, -2, 1);

  e = &(clvet_element){BUFFER(9, 9), 1};
  x = PAIR(3, -4);
  GIVES(clvet_dot(&f32, x, PAIR(2, 1), e), e, 9, 2);
  GIVES(clvet_sum(&f32, x, e), e, 9, -1);
  GIVES(clvet_asum(&f32, x, e), e, 9, 7);
  GIVES(clvet_nrm2(&f32, x, e), e, 9, 5);
  e = ELEMENT(0, 0);
  x = &(clvet_vector){.buffer = BUFFER(1, 2, 0, 0), .size = 2, .conjugate = 1};
  GIVES(clvet_dot(&c32, x, PAIR(3, 4, 0, 0), e), e, 11, -2);
  const int32_t kinds[] = {CLVET_AMAX, CLVET_AMIN, CLVET_MAX, CLVET_MIN};
  const cl_ulong indices[] = {3, 1, 2, 3};
  x = &(clvet_vector){.buffer = BUFFER(2, 1, 3, -4), .size = 4};
  for (int i = 0; i < 4; ++i) {
    cl_ulong index = 0;
    CHECK(clvet_search(&f32, kinds[i], x, e, sizeof index) == CLVET_SUCCESS);
    clEnqueueReadBuffer(queue, e->buffer, CL_TRUE, 0, sizeof index, &index, 0, NULL, NULL);
    CHECK(index == indices[i]);
  }
}

static void level_2(void) {
  const clvet_vector* x = PAIR(1, 2);
  const clvet_vector* y = PAIR(1, 1);
  GIVES(clvet_gemv(&f32, &two, GENERAL, x, &one, y), y, 15, 21);
  GIVES(clvet_gemv(&f32, &one, SQUARE(.storage = CLVET_BAND, .below = 1), x, &one, y), y, 16, 29);
  GIVES(clvet_gemv(&f32, &one, SQUARE(.storage = CLVET_PACKED, .structure = CLVET_SYMMETRIC), x,
                   &one, y),
        y, 21, 37);
  GIVES(clvet_trmv(&f32, LOWER, x), x, 1, 10);
  GIVES(clvet_trsv(&f32, LOWER, x), x, 1, 2);
  GIVES(clvet_trmv(&f32, SQUARE(.structure = CLVET_TRIANGULAR, .unit_diagonal = 1), x), x, 7, 2);
  const clvet_matrix* a = GENERAL;
  GIVES(clvet_ger(&f32, &two, x, PAIR(1, 0), a), a, 15, 6, 3, 4);
  a = SYMMETRIC;
  GIVES(clvet_syr(&f32, &two, PAIR(1, 2), a), a, 3, 2, 7, 12);
  GIVES(clvet_syr2(&f32, &one, PAIR(1, 2), PAIR(1, 0), a), a, 5, 2, 9, 12);
}

static void level_3(void) {
  const clvet_matrix* c = GENERAL;
  GIVES(clvet_symm(&f32, CLVET_RIGHT, &one, SYMMETRIC, GENERAL, &two, c), c, 12, 18, 21, 30);
  c = SYMMETRIC;
  GIVES(clvet_syrk(&f32, &one, GENERAL, &two, c), c, 12, 2, 20, 28);
  c = SYMMETRIC;
  GIVES(clvet_syr2k(&f32, &one, GENERAL, SQUARE(.transpose = 1), &two, c), c, 16, 2, 31, 52);
  c = GENERAL;
  GIVES(clvet_trmm(&f32, CLVET_LEFT, &two, LOWER, c), c, 2, 20, 6, 44);
  GIVES(clvet_trsm(&f32, CLVET_LEFT, &one, LOWER, c), c, 2, 4, 6, 8);
  GIVES(clvet_omatcopy(&f32, &two, SQUARE(.transpose = 1), c), c, 2, 6, 4, 8);

  const clvet_matrix a = {.buffer = BUFFER(1, 2, 3, 4), .rows = 1, .columns = 1, .offset = 1};
  const clvet_matrix b = {.buffer = BUFFER(5, 6, 7), .rows = 1, .columns = 1};
  c = &(clvet_matrix){.buffer = BUFFER(1, 1, 1, 1), .rows = 1, .columns = 1};
  GIVES(clvet_gemm_strided_batched(&f32, &one, &a, &b, &two, c, &(clvet_batches){2, 1, 2, 3}), c,
        12, 1, 1, 23);
  GIVES(clvet_gemm_batched(&f32, &a, &b, c, &(clvet_gemm_member){two, one, 0, 1, 2}, 1), c, 12, 1,
        25, 23);
  c = &(clvet_matrix){.buffer = BUFFER(0, 0), .rows = 1, .columns = 1};
  GIVES(clvet_omatcopy(&c32, &one,
                       &(clvet_matrix){.buffer = a.buffer, .rows = 1, .columns = 1, .conjugate = 1},
                       c),
        c, 1, -2);
}

static void convolutions(void) {
  clvet_window window = {1, {.pixels = 1, .taps = 1}, {.pixels = 3, .taps = 2}, 0};
  const clvet_element* im = ELEMENT(1, 2, 3);
  const clvet_element* col = ELEMENT(0, 0, 0, 0);
  GIVES(clvet_im2col(&f32, &window, im, col), col, 1, 2, 2, 3);
  GIVES(clvet_col2im(&f32, &window, col, im), im, 2, 6, 6);
  window.across = (clvet_slide){.pixels = 3, .taps = 2, .padding = 2, .stride = 2, .dilation = 2};
  window.flipped = 1;
  GIVES(clvet_convgemm(&f32, &window, 1, 1, im, ELEMENT(1, 10), col), col, 2, 26, 60, 3);
}

static void paths(void) {
  int32_t path = -1;
  CHECK(clvet_set_path(queue, CLVET_PATH_AMPERE) == CLVET_SUCCESS);
  CHECK(clvet_current_path(queue, &path) == CLVET_SUCCESS && path == CLVET_PATH_AMPERE);
  CHECK(clvet_release_kernels(context) == CLVET_SUCCESS);
  CHECK(clvet_current_path(queue, &path) == CLVET_SUCCESS && path != CLVET_PATH_AMPERE);
  CHECK(clvet_release_kernels(NULL) == CLVET_SUCCESS);
}

int main(int count, char** arguments) {
  (void)arguments;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = f32.queue = c32.queue = clCreateCommandQueue(context, device, 0, NULL);
  mistakes();
  events();
  products();
  colors();
  codes();
  frames();
  if (count > 1) {
    level_1();
    level_2();
    level_3();
    convolutions();
  }
  paths();
  printf("%d of %d are right\n", checks - failures, checks);
  return failures != 0;
}
