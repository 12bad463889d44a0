// The helpers that the tables of routines share.
#pragma once

#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

using Table = std::vector<Routine>;

Table level1_routines();
Table level2_routines();
Table level3_routines();
// Needs the rows of axpy and gemm.
void add_extensions(Table& table);

constexpr std::string_view every_type = "HSDCZ";
constexpr std::string_view with_mixed_products = "HSDCZMX";
constexpr std::string_view with_conversions = "HSDCZWN";
constexpr std::string_view real_types = "HSD";
constexpr std::string_view complex_types = "CZ";

inline Outline length_n(const Scalars& s) {
  return {s.n, 1};
}

inline Outline m_by_n(const Scalars& s) {
  return {s.m, s.n};
}

inline Outline n_by_n(const Scalars& s) {
  return {s.n, s.n};
}

// The stored extents of an operand that has these once it is transposed.
inline Outline as_stored(Transpose transpose, std::size_t rows, std::size_t columns) {
  return transpose == Transpose::n ? Outline{rows, columns} : Outline{columns, rows};
}

inline OperandSpec vector_n(const char* name, Role role) {
  return {name, role, Form::vector, length_n};
}

// The formula of a routine whose one output is scale * left, or scale * left * right.
inline Formulas one_term(Number scale, const Matrix& left,
                         const std::optional<Matrix>& right = {}) {
  return {Formula{{scale, left, right}}};
}

// The routine that undoes a triangular product.
inline Routine solve_of(Routine product, Oracle oracle) {
  product.letters = "SDCZ";
  product.degree = Degree::quotient;
  product.operands[0].content = Content::coefficients;
  product.oracle = oracle;
  return product;
}

// alpha * op(a) * x + beta * y, and every other product of its first two operands.
inline Formulas multiply_add(const View& v) {
  return {{{v.alpha, v.op(0), v.op(1, 1)}, {v.beta, v[2]}}};
}

}  // namespace clvet::blas_suite
