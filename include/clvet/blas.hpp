// BLAS on OpenCL buffers. See docs/blas-library.md.
//
// Every routine checks its arguments, enqueues its work and returns. It is safe to call from
// several threads. It throws ArgumentError or UnsupportedType before anything is enqueued, or
// OpenclError. An output must not overlap another operand.
#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "clvet/blas_untyped.hpp"

namespace clvet::blas {

template <class T>
struct Traits;

template <Type type_value, class ScalarType, class RealType>
struct TraitsOf {
  static constexpr Type type = type_value;
  using Scalar = ScalarType;
  using Real = RealType;
};

template <>
struct Traits<Half> : TraitsOf<Type::f16, float, Half> {};
template <>
struct Traits<float> : TraitsOf<Type::f32, float, float> {};
template <>
struct Traits<double> : TraitsOf<Type::f64, double, double> {};
template <>
struct Traits<std::complex<float>> : TraitsOf<Type::c32, std::complex<float>, float> {};
template <>
struct Traits<std::complex<double>> : TraitsOf<Type::c64, std::complex<double>, double> {};

// The type of alpha and beta.
template <class T>
using Scalar = typename Traits<T>::Scalar;
// The type of a norm.
template <class T>
using Real = typename Traits<T>::Real;

// The type of a product of halves, by halves or by floats, whose output is floats.
template <class Second>
constexpr Type mixed_type = std::is_same_v<Second, Half> ? Type::f16_f16_f32 : Type::f16_f32_f32;

template <class T>
concept HalfOrFloat = std::is_same_v<T, Half> || std::is_same_v<T, float>;

template <class Index>
concept IndexType = std::is_unsigned_v<Index> &&(sizeof(Index) == 4 || sizeof(Index) == 8);

namespace untyped {

template <class Narrow>
std::vector<GemmMember<Scalar>> widened(std::span<const GemmMember<Narrow>> members) {
  std::vector<GemmMember<Scalar>> wide;
  for (const auto& member : members) {
    wide.push_back({member.alpha, member.beta, member.offset_a, member.offset_b, member.offset_c});
  }
  return wide;
}

}  // namespace untyped

// Level 1

// The rotation that zeroes b. Then a holds r, and b the z from which c and s can be rebuilt.
template <class T>
void rotg(cl_command_queue queue, Element<T> a, Element<T> b, Element<T> c, Element<T> s,
          const Events& events = {}) {
  untyped::rotg({queue, Traits<T>::type, events}, a, b, c, s);
}

// The modified rotation that zeroes y1. `param` is five numbers: a flag, then H by columns.
template <class T>
void rotmg(cl_command_queue queue, Element<T> d1, Element<T> d2, Element<T> x1, Element<T> y1,
           Element<T> param, const Events& events = {}) {
  untyped::rotmg({queue, Traits<T>::type, events}, d1, d2, x1, y1, param);
}

// (x, y) = (c x + s y, c y - s x)
template <class T>
void rot(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y, Scalar<Real<T>> c,
         Scalar<Real<T>> s, const Events& events = {}) {
  untyped::rot({queue, Traits<T>::type, events}, x, y, c, s);
}

template <class T>
void rotm(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y, Element<T> param,
          const Events& events = {}) {
  untyped::rotm({queue, Traits<T>::type, events}, x, y, param);
}

template <class T>
void swap(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y,
          const Events& events = {}) {
  untyped::swap({queue, Traits<T>::type, events}, x, y);
}

// x = alpha x. A zero alpha multiplies like any other, so NaN stays.
template <class T>
void scal(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Events& events = {}) {
  untyped::scal({queue, Traits<T>::type, events}, alpha, x);
}

// y = x
template <class T>
void copy(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y,
          const Events& events = {}) {
  untyped::copy({queue, Traits<T>::type, events}, x, y);
}

// y = alpha x + y
template <class T>
void axpy(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Events& events = {}) {
  untyped::axpy({queue, Traits<T>::type, events}, alpha, x, y);
}

template <class T>
void axpy_batched(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y,
                  std::span<const AxpyMember<Scalar<T>>> members, const Events& events = {}) {
  std::vector<AxpyMember<untyped::Scalar>> wide;
  for (const auto& member : members) {
    wide.push_back({member.alpha, member.offset_x, member.offset_y});
  }
  untyped::axpy_batched({queue, Traits<T>::type, events}, x, y, wide);
}

// z = alpha x y + beta z, element by element
template <class T>
void had(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
         Scalar<T> beta, const Vector<T>& z, const Events& events = {}) {
  untyped::had({queue, Traits<T>::type, events}, alpha, x, y, beta, z);
}

// BLAS's dot and dotu; dotc is dot(conjugated(x), y).
template <class T>
void dot(cl_command_queue queue, const Vector<T>& x, const Vector<T>& y, Element<T> result,
         const Events& events = {}) {
  untyped::dot({queue, Traits<T>::type, events}, x, y, result);
}

template <class T>
void sum(cl_command_queue queue, const Vector<T>& x, Element<T> result, const Events& events = {}) {
  untyped::sum({queue, Traits<T>::type, events}, x, result);
}

// The sum of the magnitudes. Here and in amax and amin, a complex one is |re| + |im|.
template <class T>
void asum(cl_command_queue queue, const Vector<T>& x, Element<Real<T>> result,
          const Events& events = {}) {
  untyped::asum({queue, Traits<T>::type, events}, x, result);
}

template <class T>
void nrm2(cl_command_queue queue, const Vector<T>& x, Element<Real<T>> result,
          const Events& events = {}) {
  untyped::nrm2({queue, Traits<T>::type, events}, x, result);
}

// These four give the index, from 0, of the first best element, or 0 if there is none. They pass
// over NaN. max and min compare real parts.
template <class T, IndexType Index>
void amax(cl_command_queue queue, const Vector<T>& x, Element<Index> result,
          const Events& events = {}) {
  untyped::search({queue, Traits<T>::type, events}, untyped::Search::amax, x, result,
                  sizeof(Index));
}

template <class T, IndexType Index>
void amin(cl_command_queue queue, const Vector<T>& x, Element<Index> result,
          const Events& events = {}) {
  untyped::search({queue, Traits<T>::type, events}, untyped::Search::amin, x, result,
                  sizeof(Index));
}

template <class T, IndexType Index>
void max(cl_command_queue queue, const Vector<T>& x, Element<Index> result,
         const Events& events = {}) {
  untyped::search({queue, Traits<T>::type, events}, untyped::Search::max, x, result, sizeof(Index));
}

template <class T, IndexType Index>
void min(cl_command_queue queue, const Vector<T>& x, Element<Index> result,
         const Events& events = {}) {
  untyped::search({queue, Traits<T>::type, events}, untyped::Search::min, x, result, sizeof(Index));
}

// Level 2. The view of `a` says whether it is dense, a band or packed.

// y = alpha a x + beta y, for any structure: also gbmv, symv, sbmv, spmv, hemv, hbmv and hpmv.
template <class T>
void gemv(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, const Vector<T>& x,
          Scalar<T> beta, const Vector<T>& y, const Events& events = {}) {
  untyped::gemv({queue, Traits<T>::type, events}, alpha, a, x, beta, y);
}

// x = a x, for a triangular a: also tbmv and tpmv.
template <class T>
void trmv(cl_command_queue queue, const Matrix<T>& a, const Vector<T>& x,
          const Events& events = {}) {
  untyped::trmv({queue, Traits<T>::type, events}, a, x);
}

// x = inverse(a) x, for a triangular a: also tbsv and tpsv.
template <class T>
void trsv(cl_command_queue queue, const Matrix<T>& a, const Vector<T>& x,
          const Events& events = {}) {
  untyped::trsv({queue, Traits<T>::type, events}, a, x);
}

// a = alpha x y^T + a: also geru, and with conjugated(y) gerc.
template <class T>
void ger(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
         const Matrix<T>& a, const Events& events = {}) {
  untyped::ger({queue, Traits<T>::type, events}, alpha, x, y, a);
}

// a = alpha x x^T + a; for a Hermitian a, x^H and a real alpha: also spr, her and hpr.
template <class T>
void syr(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Matrix<T>& a,
         const Events& events = {}) {
  untyped::syr({queue, Traits<T>::type, events}, alpha, x, a);
}

// a = alpha x y^T + alpha y x^T + a; for a Hermitian a, alpha x y^H + conj(alpha) y x^H + a: also
// spr2, her2 and hpr2.
template <class T>
void syr2(cl_command_queue queue, Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Matrix<T>& a, const Events& events = {}) {
  untyped::syr2({queue, Traits<T>::type, events}, alpha, x, y, a);
}

// Level 3. All matrices are dense, and each may have its own layout.

// c = alpha a b + beta c
template <class T>
void gemm(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
          Scalar<T> beta, const Matrix<T>& c, const Events& events = {}) {
  untyped::gemm({queue, Traits<T>::type, events}, alpha, a, b, beta, c);
}

template <class T>
void gemm_strided_batched(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a,
                          const Matrix<T>& b, Scalar<T> beta, const Matrix<T>& c,
                          const Batches& batches, const Events& events = {}) {
  untyped::gemm({queue, Traits<T>::type, events}, alpha, a, b, beta, c, batches);
}

template <class T>
void gemm_batched(cl_command_queue queue, const Matrix<T>& a, const Matrix<T>& b,
                  const Matrix<T>& c, std::span<const GemmMember<Scalar<T>>> members,
                  const Events& events = {}) {
  untyped::gemm_batched({queue, Traits<T>::type, events}, a, b, c, untyped::widened(members));
}

// c = alpha a b + beta c, in the stored triangle of a triangular c. The rest is not touched.
template <class T>
void gemmtr(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
            Scalar<T> beta, const Matrix<T>& c, const Events& events = {}) {
  untyped::gemmtr({queue, Traits<T>::type, events}, alpha, a, b, beta, c);
}

// c = alpha a b + beta c, or with a on the right, for a symmetric or Hermitian a: also hemm.
template <class T>
void symm(cl_command_queue queue, Side side, Scalar<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, Scalar<T> beta, const Matrix<T>& c, const Events& events = {}) {
  untyped::symm({queue, Traits<T>::type, events}, side, alpha, a, b, beta, c);
}

// c = alpha a a^T + beta c; for a Hermitian c, a^H and real scalars: also herk.
template <class T>
void syrk(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, Scalar<T> beta,
          const Matrix<T>& c, const Events& events = {}) {
  untyped::syrk({queue, Traits<T>::type, events}, alpha, a, beta, c);
}

// c = alpha a b^T + alpha b a^T + beta c; for a Hermitian c, alpha a b^H + conj(alpha) b a^H and a
// real beta: also her2k.
template <class T>
void syr2k(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
           Scalar<T> beta, const Matrix<T>& c, const Events& events = {}) {
  untyped::syr2k({queue, Traits<T>::type, events}, alpha, a, b, beta, c);
}

// b = alpha a b, or with a on the right, for a triangular a.
template <class T>
void trmm(cl_command_queue queue, Side side, Scalar<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, const Events& events = {}) {
  untyped::trmm({queue, Traits<T>::type, events}, side, alpha, a, b);
}

// b = alpha inverse(a) b, or with the inverse on the right, for a triangular a.
template <class T>
void trsm(cl_command_queue queue, Side side, Scalar<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, const Events& events = {}) {
  untyped::trsm({queue, Traits<T>::type, events}, side, alpha, a, b);
}

// b = alpha a
template <class T>
void omatcopy(cl_command_queue queue, Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
              const Events& events = {}) {
  untyped::omatcopy({queue, Traits<T>::type, events}, alpha, a, b);
}

// Mixed precision. The first factor is of halves, the second of halves or floats, and the output of
// floats. All arithmetic is in floats. Each type is deduced, so a call with one type never means
// these.

template <std::same_as<Half> A, HalfOrFloat B, std::same_as<float> C>
void gemv(cl_command_queue queue, float alpha, const Matrix<A>& a, const Vector<B>& x, float beta,
          const Vector<C>& y, const Events& events = {}) {
  untyped::gemv({queue, mixed_type<B>, events}, alpha, a, x, beta, y);
}

template <std::same_as<Half> A, HalfOrFloat B, std::same_as<float> C>
void gemm(cl_command_queue queue, float alpha, const Matrix<A>& a, const Matrix<B>& b, float beta,
          const Matrix<C>& c, const Events& events = {}) {
  untyped::gemm({queue, mixed_type<B>, events}, alpha, a, b, beta, c);
}

template <std::same_as<Half> A, HalfOrFloat B, std::same_as<float> C>
void gemm_strided_batched(cl_command_queue queue, float alpha, const Matrix<A>& a,
                          const Matrix<B>& b, float beta, const Matrix<C>& c,
                          const Batches& batches, const Events& events = {}) {
  untyped::gemm({queue, mixed_type<B>, events}, alpha, a, b, beta, c, batches);
}

template <std::same_as<Half> A, HalfOrFloat B, std::same_as<float> C>
void gemm_batched(cl_command_queue queue, const Matrix<A>& a, const Matrix<B>& b,
                  const Matrix<C>& c, std::span<const GemmMember<float>> members,
                  const Events& events = {}) {
  untyped::gemm_batched({queue, mixed_type<B>, events}, a, b, c, untyped::widened(members));
}

// y = x, rounded to nearest if y is of halves.
template <HalfOrFloat From, HalfOrFloat To>
void copy(cl_command_queue queue, const Vector<From>& x, const Vector<To>& y,
          const Events& events = {}) requires(!std::is_same_v<From, To>) {
  untyped::convert({queue, Traits<From>::type, events}, x, y, Traits<To>::type);
}

// Convolution. `col` has a row for each channel and tap, and a column for each place of the window.

template <class T>
void im2col(cl_command_queue queue, const Window& window, Element<T> im, Element<T> col,
            const Events& events = {}) {
  untyped::im2col({queue, Traits<T>::type, events}, window, im, col);
}

// Adds each element of `col` to the pixel that it covers.
template <class T>
void col2im(cl_command_queue queue, const Window& window, Element<T> col, Element<T> im,
            const Events& events = {}) {
  untyped::col2im({queue, Traits<T>::type, events}, window, col, im);
}

// For each of `batches` images, result = kernel im2col(im); `kernel` has a row for each filter.
template <class T>
void convgemm(cl_command_queue queue, const Window& window, std::size_t filters,
              std::size_t batches, Element<T> im, Element<T> kernel, Element<T> result,
              const Events& events = {}) {
  untyped::convgemm({queue, Traits<T>::type, events}, window, filters, batches, im, kernel, result);
}

}  // namespace clvet::blas
