// What the BLAS routines work on: views of OpenCL buffers. See docs/blas-library.md.
#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <utility>

#include "clvet/opencl.hpp"
#include "clvet/version.h"

namespace clvet::blas {

// An IEEE binary16 in a buffer. Its scalars, and all its arithmetic, are float.
struct Half {
  cl_half bits;
};

enum class Layout { column_major, row_major };
enum class Storage { dense, band, packed };
enum class Structure { general, symmetric, hermitian, triangular };
enum class Triangle { upper, lower };
enum class Diagonal { stored, unit };
enum class Side { left, right };

// Offsets and strides count elements. `T` is Half, float, double, std::complex<float> or
// std::complex<double>; or void in the untyped interface.

template <class T>
struct Vector {
  cl_mem buffer = nullptr;
  std::size_t size = 0;
  // The index of the element at the lowest address, which is the last if the increment is negative.
  std::size_t offset = 0;
  std::ptrdiff_t increment = 1;
  bool conjugate = false;  // for inputs only

  operator Vector<void>() const { return {buffer, size, offset, increment, conjugate}; }
};

template <class T>
struct Matrix {
  cl_mem buffer = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Layout layout = Layout::column_major;
  std::size_t offset = 0;
  std::optional<std::size_t> leading = {};  // the least that is legal, if not given

  // The functions below set these.
  bool conjugate = false;  // for inputs only
  Storage storage = Storage::dense;
  std::size_t below = 0;  // a band's diagonals
  std::size_t above = 0;
  Structure structure = Structure::general;
  Triangle triangle = Triangle::upper;  // the one that is stored
  Diagonal diagonal = Diagonal::stored;

  operator Matrix<void>() const {
    return {buffer,  rows,  columns, layout,    offset,   leading, conjugate,
            storage, below, above,   structure, triangle, diagonal};
  }
};

// One element of a buffer, or the start of an array whose length the routine knows.
template <class T>
struct Element {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;

  operator Element<void>() const { return {buffer, offset}; }
};

template <class T>
Matrix<T> transposed(Matrix<T> a) {
  std::swap(a.rows, a.columns);
  std::swap(a.below, a.above);
  a.layout = a.layout == Layout::row_major ? Layout::column_major : Layout::row_major;
  a.triangle = a.triangle == Triangle::upper ? Triangle::lower : Triangle::upper;
  return a;
}

// Conjugates a vector or a matrix. It changes nothing for real types.
template <class View>
View conjugated(View view) {
  view.conjugate = !view.conjugate;
  return view;
}

template <class T>
Matrix<T> adjoint(const Matrix<T>& a) {
  return conjugated(transposed(a));
}

template <class T>
Matrix<T> symmetric(Matrix<T> a, Triangle stored) {
  a.structure = Structure::symmetric;
  a.triangle = stored;
  return a;
}

template <class T>
Matrix<T> hermitian(Matrix<T> a, Triangle stored) {
  a.structure = Structure::hermitian;
  a.triangle = stored;
  return a;
}

template <class T>
Matrix<T> triangular(Matrix<T> a, Triangle triangle, Diagonal diagonal = Diagonal::stored) {
  a.structure = Structure::triangular;
  a.triangle = triangle;
  a.diagonal = diagonal;
  return a;
}

// BLAS's band storage. A matrix that stores one triangle uses only that side's number.
template <class T>
Matrix<T> banded(Matrix<T> a, std::size_t below, std::size_t above) {
  a.storage = Storage::band;
  a.below = below;
  a.above = above;
  return a;
}

// BLAS's packed storage of one triangle.
template <class T>
Matrix<T> packed(Matrix<T> a) {
  a.storage = Storage::packed;
  return a;
}

// One axis of a window that slides over an image.
struct Slide {
  std::size_t pixels = 1;
  std::size_t taps = 1;
  std::size_t padding = 0;  // zeros at each end
  std::size_t stride = 1;
  std::size_t dilation = 1;
};

// An image is stored by channel, row and column, with no gaps.
struct Window {
  std::size_t channels = 1;
  Slide down = {};
  Slide across = {};
  bool flipped = false;  // a convolution, as against a cross-correlation
};

// A batch of problems with constant strides between them. The views describe the first.
struct Batches {
  std::size_t count = 1;
  std::size_t stride_a = 0;
  std::size_t stride_b = 0;
  std::size_t stride_c = 0;
};

// One problem of a batch, whose offsets add to those of the views.
template <class Scalar>
struct AxpyMember {
  Scalar alpha = 1;
  std::size_t offset_x = 0;
  std::size_t offset_y = 0;
};

template <class Scalar>
struct GemmMember {
  Scalar alpha = 1;
  Scalar beta = 0;
  std::size_t offset_a = 0;
  std::size_t offset_b = 0;
  std::size_t offset_c = 0;
};

}  // namespace clvet::blas
