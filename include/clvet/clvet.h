// The C99 interface of libclvet: BLAS and colour conversion. See docs/c-interface.md.
//
// Every function may be called from several threads, and none throws. Structs are passed by
// address, and are not used after the call returns. Zero is the default of each optional field.
// A field or parameter that takes an enumerator is an int32_t, since an enum's size may vary.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <stddef.h>
#include <stdint.h>

#include "clvet/version.h"

#if !defined(_WIN32)
#define CLVET_API __attribute__((visibility("default")))
#elif defined(CLVET_BUILDING_SHARED)
#define CLVET_API __declspec(dllexport)
#else
#define CLVET_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Statuses, versions and events

// One of the values below. A negative status is OpenCL's own error code, and then part of the work
// may have been enqueued.
typedef int32_t clvet_status;
enum {
  CLVET_SUCCESS = 0,
  CLVET_INVALID_ARGUMENT = 1,  // nothing has been enqueued
  CLVET_UNSUPPORTED_TYPE = 2,  // the device has no doubles; nothing has been enqueued
  CLVET_OTHER_ERROR = 3
};

// Why this thread's last failed call failed, such as "a.buffer: it is null"; or "" if none has.
// The text is valid until the thread's next failure, or its end.
CLVET_API const char* clvet_error_message(void);

// The CLVET_VERSION_NUMBER of the library that has been loaded.
CLVET_API int32_t clvet_version(void);

// Releases the kernels and buffers that are kept for this context, or with NULL for every context.
// Until then they keep it alive. A later call creates them again.
CLVET_API clvet_status clvet_release_kernels(cl_context context);

// How a call is ordered against other work. A call on device buffers blocks only if it builds a
// kernel. On a CPU it then also waits for that kernel; see docs/kernel-cache.md.
typedef struct clvet_events {
  const cl_event* wait_for;
  size_t wait_count;
  cl_event* done;  // if not NULL, receives an event that the caller must release
} clvet_events;

// What the BLAS routines work on. Sizes, offsets and strides count elements.

// No type is 0, so that a request without one is refused. CLVET_C32 is a pair of floats.
enum { CLVET_F16 = 1, CLVET_F32 = 2, CLVET_F64 = 3, CLVET_C32 = 4, CLVET_C64 = 5 };
// The types of the two factors and the output, for gemm, its batches and gemv.
enum { CLVET_F16_F16_F32 = 6, CLVET_F16_F32_F32 = 7 };
enum { CLVET_COLUMN_MAJOR = 0, CLVET_ROW_MAJOR = 1 };
enum { CLVET_DENSE = 0, CLVET_BAND = 1, CLVET_PACKED = 2 };
enum { CLVET_GENERAL = 0, CLVET_SYMMETRIC = 1, CLVET_HERMITIAN = 2, CLVET_TRIANGULAR = 3 };
enum { CLVET_UPPER = 0, CLVET_LOWER = 1 };
enum { CLVET_LEFT = 0, CLVET_RIGHT = 1 };
enum { CLVET_AMAX = 0, CLVET_AMIN = 1, CLVET_MAX = 2, CLVET_MIN = 3 };
enum { CLVET_PATH_CPU = 0, CLVET_PATH_GPU = 1, CLVET_PATH_AMPERE = 2, CLVET_PATH_HOPPER = 3 };

// The arguments that every routine takes.
typedef struct clvet_request {
  cl_command_queue queue;
  int32_t type;  // of the elements of every operand
  clvet_events events;
} clvet_request;

// An alpha or a beta of any type. A real type ignores `imag`.
typedef struct clvet_scalar {
  double real;
  double imag;
} clvet_scalar;

// One element of a buffer, or the start of an array whose length the routine knows.
typedef struct clvet_element {
  cl_mem buffer;
  size_t offset;
} clvet_element;

typedef struct clvet_vector {
  cl_mem buffer;
  size_t size;
  size_t offset;        // of the lowest address: the last element, if the increment is negative
  ptrdiff_t increment;  // 0 means 1
  int32_t conjugate;    // for inputs only
} clvet_vector;

// The fields describe the matrix as it is stored. `transpose` and `conjugate` then apply to that.
typedef struct clvet_matrix {
  cl_mem buffer;
  size_t rows;
  size_t columns;
  size_t offset;
  size_t leading;  // 0 means the least that is legal
  size_t below;    // a band's diagonals
  size_t above;
  int32_t layout;
  int32_t storage;
  int32_t structure;
  int32_t triangle;       // the one that is stored, unless the structure is general
  int32_t unit_diagonal;  // of a triangular matrix
  int32_t transpose;
  int32_t conjugate;  // for inputs only
} clvet_matrix;

// A batch of problems with constant strides between them. The views describe the first.
typedef struct clvet_batches {
  size_t count;
  size_t stride_a;
  size_t stride_b;
  size_t stride_c;
} clvet_batches;

// One problem of a batch, whose offsets add to those of the views.
typedef struct clvet_axpy_member {
  clvet_scalar alpha;
  size_t offset_x;
  size_t offset_y;
} clvet_axpy_member;

typedef struct clvet_gemm_member {
  clvet_scalar alpha;
  clvet_scalar beta;
  size_t offset_a;
  size_t offset_b;
  size_t offset_c;
} clvet_gemm_member;

// One axis of a window that slides over an image.
typedef struct clvet_slide {
  size_t pixels;
  size_t taps;
  size_t padding;   // zeros at each end
  size_t stride;    // 0 means 1
  size_t dilation;  // 0 means 1
} clvet_slide;

// An image is stored by channel, row and column, with no gaps.
typedef struct clvet_window {
  size_t channels;
  clvet_slide down;
  clvet_slide across;
  int32_t flipped;  // a convolution, as against a cross-correlation
} clvet_window;

// Which kernels the next routine on this queue's device and context will try.
CLVET_API clvet_status clvet_current_path(cl_command_queue queue, int32_t* path);
// Chooses them until clvet_release_kernels.
CLVET_API clvet_status clvet_set_path(cl_command_queue queue, int32_t path);

// Level 1. In all routines, an output must not overlap another operand.

// The rotation that zeroes b. Then a holds r, and b the z from which c and s can be rebuilt.
CLVET_API clvet_status clvet_rotg(const clvet_request* request, const clvet_element* a,
                                  const clvet_element* b, const clvet_element* c,
                                  const clvet_element* s);
// The modified rotation that zeroes y1. `param` is five numbers: a flag, then H by columns.
CLVET_API clvet_status clvet_rotmg(const clvet_request* request, const clvet_element* d1,
                                   const clvet_element* d2, const clvet_element* x1,
                                   const clvet_element* y1, const clvet_element* param);
// (x, y) = (c x + s y, c y - s x)
CLVET_API clvet_status clvet_rot(const clvet_request* request, const clvet_vector* x,
                                 const clvet_vector* y, double c, double s);
CLVET_API clvet_status clvet_rotm(const clvet_request* request, const clvet_vector* x,
                                  const clvet_vector* y, const clvet_element* param);
CLVET_API clvet_status clvet_swap(const clvet_request* request, const clvet_vector* x,
                                  const clvet_vector* y);
// x = alpha x
CLVET_API clvet_status clvet_scal(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_vector* x);
// y = x
CLVET_API clvet_status clvet_copy(const clvet_request* request, const clvet_vector* x,
                                  const clvet_vector* y);
// y = x, from the request's type to `target`, between CLVET_F16 and CLVET_F32.
CLVET_API clvet_status clvet_copy_as(const clvet_request* request, const clvet_vector* x,
                                     const clvet_vector* y, int32_t target);
// y = alpha x + y
CLVET_API clvet_status clvet_axpy(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_vector* x, const clvet_vector* y);
CLVET_API clvet_status clvet_axpy_batched(const clvet_request* request, const clvet_vector* x,
                                          const clvet_vector* y, const clvet_axpy_member* members,
                                          size_t count);
// z = alpha x y + beta z, element by element
CLVET_API clvet_status clvet_had(const clvet_request* request, const clvet_scalar* alpha,
                                 const clvet_vector* x, const clvet_vector* y,
                                 const clvet_scalar* beta, const clvet_vector* z);
// BLAS's dot and dotu, and with a conjugated x its dotc.
CLVET_API clvet_status clvet_dot(const clvet_request* request, const clvet_vector* x,
                                 const clvet_vector* y, const clvet_element* result);
CLVET_API clvet_status clvet_sum(const clvet_request* request, const clvet_vector* x,
                                 const clvet_element* result);
// The results of these two are real, and their offsets count real numbers.
CLVET_API clvet_status clvet_asum(const clvet_request* request, const clvet_vector* x,
                                  const clvet_element* result);
CLVET_API clvet_status clvet_nrm2(const clvet_request* request, const clvet_vector* x,
                                  const clvet_element* result);
// The index, from 0, of the first best element, as an unsigned integer of 4 or 8 bytes. `kind` is
// CLVET_AMAX, CLVET_AMIN, CLVET_MAX or CLVET_MIN.
CLVET_API clvet_status clvet_search(const clvet_request* request, int32_t kind,
                                    const clvet_vector* x, const clvet_element* result,
                                    size_t index_bytes);

// Level 2. The view of `a` says whether it is dense, a band or packed.

// y = alpha a x + beta y, for any structure: also gbmv, symv, sbmv, spmv, hemv, hbmv and hpmv.
CLVET_API clvet_status clvet_gemv(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_matrix* a, const clvet_vector* x,
                                  const clvet_scalar* beta, const clvet_vector* y);
// x = a x, for a triangular a: also tbmv and tpmv.
CLVET_API clvet_status clvet_trmv(const clvet_request* request, const clvet_matrix* a,
                                  const clvet_vector* x);
// x = inverse(a) x, for a triangular a: also tbsv and tpsv.
CLVET_API clvet_status clvet_trsv(const clvet_request* request, const clvet_matrix* a,
                                  const clvet_vector* x);
// a = alpha x y^T + a: also geru, and with a conjugated y gerc.
CLVET_API clvet_status clvet_ger(const clvet_request* request, const clvet_scalar* alpha,
                                 const clvet_vector* x, const clvet_vector* y,
                                 const clvet_matrix* a);
// a = alpha x x^T + a; for a Hermitian a, x^H and a real alpha: also spr, her and hpr.
CLVET_API clvet_status clvet_syr(const clvet_request* request, const clvet_scalar* alpha,
                                 const clvet_vector* x, const clvet_matrix* a);
// a = alpha x y^T + alpha y x^T + a; for a Hermitian a, alpha x y^H + conj(alpha) y x^H + a: also
// spr2, her2 and hpr2.
CLVET_API clvet_status clvet_syr2(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_vector* x, const clvet_vector* y,
                                  const clvet_matrix* a);

// Level 3. All matrices are dense, and each may have its own layout.

// c = alpha a b + beta c
CLVET_API clvet_status clvet_gemm(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_matrix* a, const clvet_matrix* b,
                                  const clvet_scalar* beta, const clvet_matrix* c);
CLVET_API clvet_status clvet_gemm_strided_batched(const clvet_request* request,
                                                  const clvet_scalar* alpha, const clvet_matrix* a,
                                                  const clvet_matrix* b, const clvet_scalar* beta,
                                                  const clvet_matrix* c,
                                                  const clvet_batches* batches);
CLVET_API clvet_status clvet_gemm_batched(const clvet_request* request, const clvet_matrix* a,
                                          const clvet_matrix* b, const clvet_matrix* c,
                                          const clvet_gemm_member* members, size_t count);
// c = alpha a b + beta c, in the stored triangle of a triangular c. The rest is not touched.
CLVET_API clvet_status clvet_gemmtr(const clvet_request* request, const clvet_scalar* alpha,
                                    const clvet_matrix* a, const clvet_matrix* b,
                                    const clvet_scalar* beta, const clvet_matrix* c);
// c = alpha a b + beta c, or with a on the right, for a symmetric or Hermitian a: also hemm.
CLVET_API clvet_status clvet_symm(const clvet_request* request, int32_t side,
                                  const clvet_scalar* alpha, const clvet_matrix* a,
                                  const clvet_matrix* b, const clvet_scalar* beta,
                                  const clvet_matrix* c);
// c = alpha a a^T + beta c; for a Hermitian c, a^H and real scalars: also herk.
CLVET_API clvet_status clvet_syrk(const clvet_request* request, const clvet_scalar* alpha,
                                  const clvet_matrix* a, const clvet_scalar* beta,
                                  const clvet_matrix* c);
// c = alpha a b^T + alpha b a^T + beta c; for a Hermitian c, alpha a b^H + conj(alpha) b a^H and a
// real beta: also her2k.
CLVET_API clvet_status clvet_syr2k(const clvet_request* request, const clvet_scalar* alpha,
                                   const clvet_matrix* a, const clvet_matrix* b,
                                   const clvet_scalar* beta, const clvet_matrix* c);
// b = alpha a b, or with a on the right, for a triangular a.
CLVET_API clvet_status clvet_trmm(const clvet_request* request, int32_t side,
                                  const clvet_scalar* alpha, const clvet_matrix* a,
                                  const clvet_matrix* b);
// b = alpha inverse(a) b, or with the inverse on the right, for a triangular a.
CLVET_API clvet_status clvet_trsm(const clvet_request* request, int32_t side,
                                  const clvet_scalar* alpha, const clvet_matrix* a,
                                  const clvet_matrix* b);
// b = alpha a
CLVET_API clvet_status clvet_omatcopy(const clvet_request* request, const clvet_scalar* alpha,
                                      const clvet_matrix* a, const clvet_matrix* b);

// Convolution. `col` has a row for each channel and tap, and a column for each place of the window.

CLVET_API clvet_status clvet_im2col(const clvet_request* request, const clvet_window* window,
                                    const clvet_element* im, const clvet_element* col);
// Adds each element of `col` to the pixel that it covers.
CLVET_API clvet_status clvet_col2im(const clvet_request* request, const clvet_window* window,
                                    const clvet_element* col, const clvet_element* im);
// For each of `batches` images, result = kernel im2col(im); `kernel` has a row for each filter.
CLVET_API clvet_status clvet_convgemm(const clvet_request* request, const clvet_window* window,
                                      size_t filters, size_t batches, const clvet_element* im,
                                      const clvet_element* kernel, const clvet_element* result);

// Colour conversion. Offsets and steps count bytes. See docs/color.md.

enum { CLVET_DEPTH_U8 = 0, CLVET_DEPTH_U16 = 1, CLVET_DEPTH_F32 = 2 };

// Rows of interleaved pixels, somewhere in a buffer. As in OpenCV, a 4:2:0 image has one channel
// and 3/2 of the picture's rows, and a 4:2:2, 565 or 555 image has two channels.
typedef struct clvet_image {
  cl_mem buffer;
  size_t width;
  size_t height;
  size_t channels;
  int32_t depth;
  size_t offset;  // before the first pixel
  size_t step;    // from one row to the next; 0 for rows with no gap
} clvet_image;

// The same rows in host memory. Those of a source are only read.
typedef struct clvet_host_image {
  void* data;  // the first pixel
  size_t width;
  size_t height;
  size_t channels;
  int32_t depth;
  size_t step;
} clvet_host_image;

// A value of 0 lets the library choose.
typedef struct clvet_host_options {
  size_t threads;       // the most that copy, the caller's included
  size_t tile_bytes;    // the most that travel at once; 1024 or more
  int32_t always_copy;  // even to a device that shares the host's memory
} clvet_host_options;

// The code of a conversion, from its name in any letter case, such as "bgr2hsv". Names and codes
// are those of OpenCV's cv::ColorConversionCodes. An unknown name gives -1, which is no conversion.
CLVET_API int32_t clvet_color_code(const char* name);

// Added to one of the four codes to Lab, this asks for OpenCV's exact bits, at CLVET_DEPTH_U8.
enum { CLVET_OPENCV_BITS = 0x10000 };

// What a code takes. In each set, bit n stands for the depth or the channel count n.
typedef struct clvet_code_info {
  const char* name;  // valid for as long as the library is loaded
  uint32_t depths;
  uint32_t source_channel_set;
  uint32_t target_channel_set;
  size_t source_channels;  // the counts that its name says
  size_t target_channels;
} clvet_code_info;

CLVET_API clvet_status clvet_describe_code(int32_t code, clvet_code_info* info);
// Replaces a source image's width and height with the target's.
CLVET_API clvet_status clvet_target_size(int32_t code, size_t* width, size_t* height);

// Enqueues the conversion and returns. The target may be the source itself if the pixel's size
// stays, and must not overlap it otherwise. `events` may be NULL.
CLVET_API clvet_status clvet_convert(cl_command_queue queue, int32_t code,
                                     const clvet_image* source, const clvet_image* target,
                                     const clvet_events* events);
// Returns when the target is complete. `queue` only names the device and the context. `options`
// may be NULL.
CLVET_API clvet_status clvet_convert_host(cl_command_queue queue, int32_t code,
                                          const clvet_host_image* source,
                                          const clvet_host_image* target,
                                          const clvet_host_options* options);

// Owns host memory that a device reaches directly, so that clvet_convert_host need not copy it.
typedef struct clvet_pinned clvet_pinned;

// Allocates for the image's width, height, channels and depth, and sets its data and step. After a
// failure, *pinned is NULL.
CLVET_API clvet_status clvet_pinned_create(cl_command_queue queue, clvet_host_image* image,
                                           clvet_pinned** pinned);
// Frees the memory. `pinned` may be NULL.
CLVET_API void clvet_pinned_release(clvet_pinned* pinned);

// Video frames. Offsets and pitches count bytes. docs/video.md has each format's planes.

enum {
  CLVET_FORMAT_NV12 = 0,
  CLVET_FORMAT_NV21 = 1,
  CLVET_FORMAT_I420 = 2,
  CLVET_FORMAT_YV12 = 3,
  CLVET_FORMAT_I422 = 4,
  CLVET_FORMAT_I444 = 5,
  CLVET_FORMAT_YUY2 = 6,
  CLVET_FORMAT_UYVY = 7,
  CLVET_FORMAT_YVYU = 8,
  CLVET_FORMAT_P010 = 9,
  CLVET_FORMAT_I420_10 = 10,
  CLVET_FORMAT_I422_10 = 11,
  CLVET_FORMAT_I444_10 = 12,
  CLVET_FORMAT_RGB = 13,
  CLVET_FORMAT_BGR = 14,
  CLVET_FORMAT_RGBA = 15,
  CLVET_FORMAT_BGRA = 16,
  CLVET_FORMAT_RGB_PLANAR = 17,
  CLVET_FORMAT_BGR_PLANAR = 18
};
enum { CLVET_BT709 = 0, CLVET_BT601 = 1, CLVET_BT2020 = 2 };
enum { CLVET_RANGE_LIMITED = 0, CLVET_RANGE_FULL = 1 };
// The chroma sample location types of ITU-T H.273.
enum {
  CLVET_SITING_LEFT = 0,
  CLVET_SITING_CENTER = 1,
  CLVET_SITING_TOP_LEFT = 2,
  CLVET_SITING_TOP = 3,
  CLVET_SITING_BOTTOM_LEFT = 4,
  CLVET_SITING_BOTTOM = 5
};
enum { CLVET_CHROMA_INTERPOLATE = 0, CLVET_CHROMA_REPEAT = 1 };

typedef struct clvet_plane {
  cl_mem buffer;  // or a 2D image that has the plane at its top left, and takes no offset or pitch
  size_t offset;  // before the first sample
  size_t pitch;   // from one row to the next; 0 for rows with no gap
} clvet_plane;

typedef struct clvet_frame {
  int32_t format;
  size_t width;  // pixels, odd or even
  size_t height;
  clvet_plane planes[3];  // those that the format lacks stay NULL
  int32_t depth;          // of an RGB format
} clvet_frame;

// The same in host memory. The planes of a source are only read.
typedef struct clvet_host_plane {
  void* data;
  size_t offset;
  size_t pitch;
} clvet_host_plane;

typedef struct clvet_host_frame {
  int32_t format;
  size_t width;
  size_t height;
  clvet_host_plane planes[3];
  int32_t depth;
} clvet_host_frame;

typedef struct clvet_frame_options {
  int32_t matrix;
  int32_t range;
  int32_t siting;
  int32_t upsampling;  // to RGB; from RGB, chroma is averaged
  // To RGB only: each is NULL, or three numbers in the order of the target's channels. A sample
  // becomes sample * scale + offset before it is rounded.
  const float* scale;
  const float* offset;
  int32_t unclamped;  // if not 0, float RGB is not limited to [0, 1]
} clvet_frame_options;

// A frame whose planes follow one another with no gaps, as in a raw video file.
typedef struct clvet_frame_layout {
  size_t planes;
  size_t offsets[3];
  size_t row_bytes[3];
  size_t rows[3];
  size_t bytes;
} clvet_frame_layout;

// A format from its name or FFmpeg's, in any letter case, such as "nv12" or "yuv420p10le". An
// unknown name gives -1, which is no format.
CLVET_API int32_t clvet_pixel_format(const char* name);
CLVET_API clvet_status clvet_lay_out_frame(int32_t format, size_t width, size_t height,
                                           int32_t depth, clvet_frame_layout* layout);

// Enqueues the conversion and returns. One frame is YUV and the other RGB, and no plane of the
// target may overlap another plane. `options` and `events` may be NULL.
CLVET_API clvet_status clvet_convert_frame(cl_command_queue queue, const clvet_frame* source,
                                           const clvet_frame* target,
                                           const clvet_frame_options* options,
                                           const clvet_events* events);
// Returns when the target is complete. Either kind of options may be NULL.
CLVET_API clvet_status clvet_convert_frame_host(cl_command_queue queue,
                                                const clvet_host_frame* source,
                                                const clvet_host_frame* target,
                                                const clvet_frame_options* options,
                                                const clvet_host_options* host_options);

#ifdef __cplusplus
}
#endif
