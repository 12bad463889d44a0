// The parameters of each routine, in the order in which both CLBlast and CBLAS take them.
// clblast.cpp and cblas.cpp derive their exported functions from these rows, and
// package/functions.cmake reads them to write the headers of the CLBlast drop-in.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "compat/host_operand.hpp"

namespace clvet::compat {

// A list with a fixed capacity, which unlike a vector can be a constexpr variable.
template <class Value, std::size_t capacity>
class FixedList {
 public:
  constexpr FixedList(std::initializer_list<Value> values = {}) { append(values); }

  template <class Values>
  constexpr void append(const Values& values) {
    for (const Value& value : values) {
      values_.at(size_++) = value;
    }
  }

  constexpr const Value* begin() const { return values_.data(); }
  constexpr const Value* end() const { return values_.data() + size_; }
  constexpr std::size_t size() const { return size_; }
  constexpr Value operator[](std::size_t i) const { return values_.at(i); }

 private:
  std::array<Value, capacity> values_ = {};
  std::size_t size_ = 0;
};

// One parameter of a routine. An interface may spread it over several C parameters, as CLBlast
// passes a vector as a buffer, an offset and an increment.
enum class ParameterKind {
  layout,
  side,
  triangle,
  diagonal,
  transpose,
  symmetric_transpose,  // of syrk and syr2k, which never conjugate
  hermitian_transpose,  // of herk and her2k, which always do
  m,
  n,
  k,
  kl,
  ku,
  bandwidth,  // the k of a symmetric or triangular band
  alpha,
  beta,
  real_alpha,  // a real number, though the routine is complex
  real_beta,
  cosine,
  sine,
  array,     // an operand without a stride
  strided,   // an operand with an increment or a leading dimension
  by_value,  // one input element: a buffer in CLBlast, and a plain number in CBLAS
  // CLBlast stores a result in a buffer. CBLAS returns it, or a complex one through a last pointer.
  result,
  real_result,
  complex_result,
  index_result,
  // Only CLBlast has the rest.
  window,
  filters,
  batches,
  alphas,
  betas,
  listed_batch,   // an operand with a list of offsets
  strided_batch,  // an operand with a stride from one problem to the next
};

// Which elements of an operand a routine uses. CBLAS needs it, to copy them to the device.
enum class OperandForm {
  // Arrays
  scalar,
  rotm_param,  // a flag and a 2 by 2 matrix
  packed,      // a packed triangle of n by n
  // Vectors
  m,
  n,
  n_forward,   // n, but the routine does nothing unless the increment is positive
  op_rows,     // the rows of op(A), where A is m by n
  op_columns,  // the columns of op(A)
  // Matrices
  m_by_n,
  m_by_k,           // after the first transposition
  k_by_n,           // after the second transposition
  n_by_k,           // after the first transposition
  triangle,         // of n by n
  side_triangle,    // of m by m on the left side, or of n by n on the right
  band,             // kl and ku diagonals of m by n
  triangular_band,  // k diagonals of a triangle
};

struct Parameter {
  constexpr Parameter(ParameterKind its_kind = {}) : kind(its_kind) {}
  constexpr Parameter(Role its_role, OperandForm its_form)
      : kind(its_form < OperandForm::m ? ParameterKind::array : ParameterKind::strided),
        role(its_role),
        form(its_form) {}

  ParameterKind kind;
  Role role = Role::read;
  OperandForm form = OperandForm::scalar;
};

struct Routine {
  const char* name;  // for blas::classic::find_routine
  FixedList<Parameter, 12> parameters;

  constexpr bool has(ParameterKind kind) const {
    return std::ranges::count(parameters, kind, &Parameter::kind) > 0;
  }
};

namespace routines {

using enum ParameterKind;
using Form = OperandForm;

constexpr Parameter in(Form form) {
  return {Role::read, form};
}

constexpr Parameter in_out(Form form) {
  return {Role::updated, form};
}

constexpr Parameter out(Form form) {
  return {Role::written, form};
}

// clang-format off

// Level 1
constexpr Routine rotg = {"rotg",
    {in_out(Form::scalar), in_out(Form::scalar), out(Form::scalar), out(Form::scalar)}};
constexpr Routine rotmg = {"rotmg",
    {in_out(Form::scalar), in_out(Form::scalar), in_out(Form::scalar), by_value,
     in_out(Form::rotm_param)}};
constexpr Routine rot = {"rot", {n, in_out(Form::n), in_out(Form::n), cosine, sine}};
constexpr Routine rotm = {"rotm", {n, in_out(Form::n), in_out(Form::n), in(Form::rotm_param)}};
constexpr Routine swap = {"swap", {n, in_out(Form::n), in_out(Form::n)}};
constexpr Routine scal = {"scal", {n, alpha, in_out(Form::n_forward)}};
constexpr Routine real_scal = {"scal", {n, real_alpha, in_out(Form::n_forward)}};
constexpr Routine copy = {"copy", {n, in(Form::n), out(Form::n)}};
constexpr Routine axpy = {"axpy", {n, alpha, in(Form::n), in_out(Form::n)}};
constexpr Routine dot = {"dot", {n, result, in(Form::n), in(Form::n)}};
constexpr Routine dotu = {"dotu", {n, complex_result, in(Form::n), in(Form::n)}};
constexpr Routine dotc = {"dotc", {n, complex_result, in(Form::n), in(Form::n)}};
constexpr Routine nrm2 = {"nrm2", {n, real_result, in(Form::n)}};
constexpr Routine asum = {"asum", {n, real_result, in(Form::n_forward)}};
constexpr Routine amax = {"amax", {n, index_result, in(Form::n_forward)}};
constexpr Routine sum = {"sum", {n, result, strided}};
constexpr Routine amin = {"amin", {n, index_result, strided}};
constexpr Routine max = {"max", {n, index_result, strided}};
constexpr Routine min = {"min", {n, index_result, strided}};

// Level 2
constexpr Routine gemv = {"gemv",
    {layout, transpose, m, n, alpha, in(Form::m_by_n), in(Form::op_columns), beta,
     in_out(Form::op_rows)}};
constexpr Routine gbmv = {"gbmv",
    {layout, transpose, m, n, kl, ku, alpha, in(Form::band), in(Form::op_columns), beta,
     in_out(Form::op_rows)}};
constexpr Routine hemv = {"hemv",
    {layout, triangle, n, alpha, in(Form::triangle), in(Form::n), beta, in_out(Form::n)}};
constexpr Routine hbmv = {"hbmv",
    {layout, triangle, n, bandwidth, alpha, in(Form::triangular_band), in(Form::n), beta,
     in_out(Form::n)}};
constexpr Routine hpmv = {"hpmv",
    {layout, triangle, n, alpha, in(Form::packed), in(Form::n), beta, in_out(Form::n)}};
constexpr Routine symv = {"symv",
    {layout, triangle, n, alpha, in(Form::triangle), in(Form::n), beta, in_out(Form::n)}};
constexpr Routine sbmv = {"sbmv",
    {layout, triangle, n, bandwidth, alpha, in(Form::triangular_band), in(Form::n), beta,
     in_out(Form::n)}};
constexpr Routine spmv = {"spmv",
    {layout, triangle, n, alpha, in(Form::packed), in(Form::n), beta, in_out(Form::n)}};
constexpr Routine trmv = {"trmv",
    {layout, triangle, transpose, diagonal, n, in(Form::triangle), in_out(Form::n)}};
constexpr Routine tbmv = {"tbmv",
    {layout, triangle, transpose, diagonal, n, bandwidth, in(Form::triangular_band),
     in_out(Form::n)}};
constexpr Routine tpmv = {"tpmv",
    {layout, triangle, transpose, diagonal, n, in(Form::packed), in_out(Form::n)}};
constexpr Routine trsv = {"trsv",
    {layout, triangle, transpose, diagonal, n, in(Form::triangle), in_out(Form::n)}};
constexpr Routine tbsv = {"tbsv",
    {layout, triangle, transpose, diagonal, n, bandwidth, in(Form::triangular_band),
     in_out(Form::n)}};
constexpr Routine tpsv = {"tpsv",
    {layout, triangle, transpose, diagonal, n, in(Form::packed), in_out(Form::n)}};
constexpr Routine ger = {"ger",
    {layout, m, n, alpha, in(Form::m), in(Form::n), in_out(Form::m_by_n)}};
constexpr Routine geru = {"geru",
    {layout, m, n, alpha, in(Form::m), in(Form::n), in_out(Form::m_by_n)}};
constexpr Routine gerc = {"gerc",
    {layout, m, n, alpha, in(Form::m), in(Form::n), in_out(Form::m_by_n)}};
constexpr Routine her = {"her",
    {layout, triangle, n, real_alpha, in(Form::n), in_out(Form::triangle)}};
constexpr Routine hpr = {"hpr",
    {layout, triangle, n, real_alpha, in(Form::n), in_out(Form::packed)}};
constexpr Routine her2 = {"her2",
    {layout, triangle, n, alpha, in(Form::n), in(Form::n), in_out(Form::triangle)}};
constexpr Routine hpr2 = {"hpr2",
    {layout, triangle, n, alpha, in(Form::n), in(Form::n), in_out(Form::packed)}};
constexpr Routine syr = {"syr", {layout, triangle, n, alpha, in(Form::n), in_out(Form::triangle)}};
constexpr Routine spr = {"spr", {layout, triangle, n, alpha, in(Form::n), in_out(Form::packed)}};
constexpr Routine syr2 = {"syr2",
    {layout, triangle, n, alpha, in(Form::n), in(Form::n), in_out(Form::triangle)}};
constexpr Routine spr2 = {"spr2",
    {layout, triangle, n, alpha, in(Form::n), in(Form::n), in_out(Form::packed)}};

// Level 3
constexpr Routine gemm = {"gemm",
    {layout, transpose, transpose, m, n, k, alpha, in(Form::m_by_k), in(Form::k_by_n), beta,
     in_out(Form::m_by_n)}};
constexpr Routine gemmtr = {"gemmtr",
    {layout, triangle, transpose, transpose, n, k, alpha, in(Form::n_by_k), in(Form::k_by_n), beta,
     in_out(Form::triangle)}};
constexpr Routine symm = {"symm",
    {layout, side, triangle, m, n, alpha, in(Form::side_triangle), in(Form::m_by_n), beta,
     in_out(Form::m_by_n)}};
constexpr Routine hemm = {"hemm",
    {layout, side, triangle, m, n, alpha, in(Form::side_triangle), in(Form::m_by_n), beta,
     in_out(Form::m_by_n)}};
constexpr Routine syrk = {"syrk",
    {layout, triangle, symmetric_transpose, n, k, alpha, in(Form::n_by_k), beta,
     in_out(Form::triangle)}};
constexpr Routine herk = {"herk",
    {layout, triangle, hermitian_transpose, n, k, real_alpha, in(Form::n_by_k), real_beta,
     in_out(Form::triangle)}};
constexpr Routine syr2k = {"syr2k",
    {layout, triangle, symmetric_transpose, n, k, alpha, in(Form::n_by_k), in(Form::n_by_k), beta,
     in_out(Form::triangle)}};
constexpr Routine her2k = {"her2k",
    {layout, triangle, hermitian_transpose, n, k, alpha, in(Form::n_by_k), in(Form::n_by_k),
     real_beta, in_out(Form::triangle)}};
constexpr Routine trmm = {"trmm",
    {layout, side, triangle, transpose, diagonal, m, n, alpha, in(Form::side_triangle),
     in_out(Form::m_by_n)}};
constexpr Routine trsm = {"trsm",
    {layout, side, triangle, transpose, diagonal, m, n, alpha, in(Form::side_triangle),
     in_out(Form::m_by_n)}};

// CLBlast's extensions
constexpr Routine had = {"had", {n, alpha, strided, strided, beta, strided}};
constexpr Routine omatcopy = {"omatcopy", {layout, transpose, m, n, alpha, strided, strided}};
constexpr Routine im2col = {"im2col", {window, array, array}};
constexpr Routine col2im = {"col2im", {window, array, array}};
constexpr Routine convgemm = {"convgemm", {window, filters, batches, array, array, array}};
constexpr Routine axpy_batched = {"axpy_batched", {n, alphas, listed_batch, listed_batch, batches}};
constexpr Routine gemm_batched = {"gemm_batched",
    {layout, transpose, transpose, m, n, k, alphas, listed_batch, listed_batch, betas, listed_batch,
     batches}};
constexpr Routine gemm_strided_batched = {"gemm_strided_batched",
    {layout, transpose, transpose, m, n, k, alpha, strided_batch, strided_batch, beta,
     strided_batch, batches}};

// clang-format on

}  // namespace routines
}  // namespace clvet::compat
