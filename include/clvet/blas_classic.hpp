// The classic BLAS parameters (flags, sizes and leading dimensions), over the untyped interface.
// The checker's adapter and the drop-in libraries all use this.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "clvet/blas_untyped.hpp"

namespace clvet::blas::classic {

enum class Transpose { none, plain, conjugate };

// All numbers count elements of the operand's own type: reals for a norm, 32 bits for an index.
struct Operand {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;
  std::ptrdiff_t stride = 0;  // the leading dimension, or the increment
  std::size_t batch_stride = 0;
  std::span<const std::size_t> offsets = {};  // replaces `offset` in axpy_batched and gemm_batched
};

// A routine reads the fields that it has, and ignores the rest.
struct Call {
  Layout layout = Layout::column_major;
  Side side = Side::left;
  Triangle triangle = Triangle::upper;
  Diagonal diagonal = Diagonal::stored;
  std::array<Transpose, 2> transposes = {};
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;  // also the width of a symmetric or triangular band
  std::size_t kl = 0;
  std::size_t ku = 0;
  std::size_t batches = 1;
  Window window = {};
  std::size_t filters = 0;
  untyped::Scalar alpha = 0;                 // also a rotation's cosine
  untyped::Scalar beta = 0;                  // and its sine
  std::vector<untyped::Scalar> alphas = {};  // in axpy_batched and gemm_batched
  std::vector<untyped::Scalar> betas = {};
  // In the order of BLAS's parameters, except that the result of a reduction is the last.
  std::array<Operand, 5> operands = {};
};

// Throws as the routines of blas.hpp do.
using Routine = void (*)(const untyped::Request& request, const Call& call);

// Finds a routine by its name without a type, such as "amax" or "gemm_strided_batched". Returns
// null if there is none. "convert" is a copy from f16 to f32 or the reverse, by the type of x.
Routine find_routine(std::string_view name);

// The status by which CLBlast and clBLAS report this mistake.
int status_of(const ArgumentError& error);

}  // namespace clvet::blas::classic
