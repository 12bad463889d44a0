// The CBLAS functions that run on the host: the error handler, the scalar functions that libclvet
// lacks, and the dot products that sum floats in double precision, which a device may not have.
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "compat/cblas_call.hpp"
#include "compat/cblas_fork.hpp"

namespace {

template <class Real>
Real magnitude(const std::complex<Real>& z) {
  return std::abs(z.real()) + std::abs(z.imag());
}

// [c s; -conj(s) c] (a, b) = (r, 0), with a real c >= 0. r replaces a, and has its phase.
template <class Real>
void complex_rotation(std::complex<Real>& a, const std::complex<Real>& b, Real& c,
                      std::complex<Real>& s) {
  using Wide = std::complex<long double>;
  if (b == Real{0}) {
    c = 1;
    s = 0;
    return;
  }
  const long double length_a = std::abs(Wide(a));
  const long double length = std::hypot(length_a, std::abs(Wide(b)));
  const Wide phase = length_a == 0 ? Wide(1) : Wide(a) / length_a;
  c = static_cast<Real>(length_a / length);
  s = std::complex<Real>(phase * (std::conj(Wide(b)) / length));
  a = std::complex<Real>(phase * length);
}

double add_products(double sum, int n, const float* x, int x_increment, const float* y,
                    int y_increment) {
  const auto element = [n](const float* vector, std::ptrdiff_t increment, int i) -> double {
    return vector[(increment < 0 ? i + 1 - n : i) * increment];
  };
  for (int i = 0; i < n; ++i) {
    sum += element(x, x_increment, i) * element(y, y_increment, i);
  }
  return sum;
}

}  // namespace

extern "C" {

int RowMajorStrg = 0;  // NOLINT(readability-identifier-naming)

void cblas_xerbla(int position, const char* function, const char* format, ...) {
  std::fprintf(stderr, "libclvet_cblas: %s: ", function);
  if (position != 0) {
    std::fprintf(stderr, "parameter %d is illegal: ", position);
  }
  std::va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
  if (clvet::compat::has_inherited_driver()) {
    // The driver's exit handlers might wait for threads that only the parent has.
    std::fflush(stderr);
    std::_Exit(255);
  }
  std::exit(255);  // as Netlib's does
}

float cblas_scabs1(const std::complex<float>* z) {
  return magnitude(*z);
}

double cblas_dcabs1(const std::complex<double>* z) {
  return magnitude(*z);
}

void cblas_crotg(std::complex<float>* a, const std::complex<float>* b, float* c,
                 std::complex<float>* s) {
  complex_rotation(*a, *b, *c, *s);
}

void cblas_zrotg(std::complex<double>* a, const std::complex<double>* b, double* c,
                 std::complex<double>* s) {
  complex_rotation(*a, *b, *c, *s);
}

double cblas_dsdot(int n, const float* x, int x_increment, const float* y, int y_increment) {
  return add_products(0, n, x, x_increment, y, y_increment);
}

float cblas_sdsdot(int n, float start, const float* x, int x_increment, const float* y,
                   int y_increment) {
  return static_cast<float>(add_products(start, n, x, x_increment, y, y_increment));
}

}  // extern "C"
