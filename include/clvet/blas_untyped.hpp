// The routines of blas.hpp with the type as a run-time value, for bindings and interpreters.
// A real type ignores a scalar's imaginary part.
#pragma once

#include <span>

#include "clvet/blas_views.hpp"

namespace clvet::blas {

// The last two are mixed: they name the types of the first factor, the second and the output. Only
// gemm, its batches and gemv take them.
enum class Type { f16, f32, f64, c32, c64, f16_f16_f32, f16_f32_f32 };

// The device has no double precision. Nothing has been enqueued.
class UnsupportedType : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Which kernels run.
enum class Path {
  cpu,     // packed panels and the device's own vectors
  gpu,     // tiles in registers and local memory; like `cpu`, plain OpenCL C
  ampere,  // `gpu` with NVIDIA's mma.sync, ldmatrix and cp.async: compute capability 8.0 and later
  hopper,  // `ampere` with larger instructions and wgmma: compute capability 9.x
};

// The path that the next call on this queue's device and context will try. If one of NVIDIA's paths
// fails to build, the call falls back to the path before it.
Path current_path(cl_command_queue queue);
// Chooses the path until release_kernels. The variable CLVET_BLAS_PATH does so for a whole process.
void set_path(cl_command_queue queue, Path path);

namespace untyped {

using Scalar = std::complex<double>;
using Vector = blas::Vector<void>;
using Matrix = blas::Matrix<void>;
using Element = blas::Element<void>;

// The arguments that every routine takes.
struct Request {
  cl_command_queue queue;
  Type type;
  Events events = {};
};

enum class Search { amax, amin, max, min };

void rotg(const Request& request, Element a, Element b, Element c, Element s);
void rotmg(const Request& request, Element d1, Element d2, Element x1, Element y1, Element param);
void rot(const Request& request, const Vector& x, const Vector& y, double c, double s);
void rotm(const Request& request, const Vector& x, const Vector& y, Element param);
void swap(const Request& request, const Vector& x, const Vector& y);
void scal(const Request& request, Scalar alpha, const Vector& x);
void copy(const Request& request, const Vector& x, const Vector& y);
// Converts from the request's type to `target`, between f16 and f32.
void convert(const Request& request, const Vector& x, const Vector& y, Type target);
void axpy(const Request& request, Scalar alpha, const Vector& x, const Vector& y);
void axpy_batched(const Request& request, const Vector& x, const Vector& y,
                  std::span<const AxpyMember<Scalar>> members);
void had(const Request& request, Scalar alpha, const Vector& x, const Vector& y, Scalar beta,
         const Vector& z);

void dot(const Request& request, const Vector& x, const Vector& y, Element result);
void sum(const Request& request, const Vector& x, Element result);
void asum(const Request& request, const Vector& x, Element result);
void nrm2(const Request& request, const Vector& x, Element result);
// The result is an unsigned integer of 4 or 8 bytes.
void search(const Request& request, Search kind, const Vector& x, Element result,
            std::size_t index_bytes);

void gemv(const Request& request, Scalar alpha, const Matrix& a, const Vector& x, Scalar beta,
          const Vector& y);
void trmv(const Request& request, const Matrix& a, const Vector& x);
void trsv(const Request& request, const Matrix& a, const Vector& x);
void ger(const Request& request, Scalar alpha, const Vector& x, const Vector& y, const Matrix& a);
void syr(const Request& request, Scalar alpha, const Vector& x, const Matrix& a);
void syr2(const Request& request, Scalar alpha, const Vector& x, const Vector& y, const Matrix& a);

void gemm(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b, Scalar beta,
          const Matrix& c, const Batches& batches = {});
void gemm_batched(const Request& request, const Matrix& a, const Matrix& b, const Matrix& c,
                  std::span<const GemmMember<Scalar>> members);
void gemmtr(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b, Scalar beta,
            const Matrix& c);
void symm(const Request& request, Side side, Scalar alpha, const Matrix& a, const Matrix& b,
          Scalar beta, const Matrix& c);
void syrk(const Request& request, Scalar alpha, const Matrix& a, Scalar beta, const Matrix& c);
void syr2k(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b, Scalar beta,
           const Matrix& c);
void trmm(const Request& request, Side side, Scalar alpha, const Matrix& a, const Matrix& b);
void trsm(const Request& request, Side side, Scalar alpha, const Matrix& a, const Matrix& b);
void omatcopy(const Request& request, Scalar alpha, const Matrix& a, const Matrix& b);

void im2col(const Request& request, const Window& window, Element im, Element col);
void col2im(const Request& request, const Window& window, Element col, Element im);
void convgemm(const Request& request, const Window& window, std::size_t filters,
              std::size_t batches, Element im, Element kernel, Element result);

}  // namespace untyped
}  // namespace clvet::blas
