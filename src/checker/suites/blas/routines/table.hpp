// The words that the rows of routines are written in.
#pragma once

#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

using Table = std::vector<Routine>;

void add_level1(Table& table);
void add_level2(Table& table);
void add_level3(Table& table);
// Needs the rows of axpy and gemm.
void add_extensions(Table& table);

constexpr std::string_view every_type = "HSDCZ";
constexpr std::string_view real_types = "HSD";
constexpr std::string_view complex_types = "CZ";
constexpr std::string_view no_half = "SDCZ";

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
inline Outline under(Transpose transpose, std::size_t rows, std::size_t columns) {
  return transpose == Transpose::n ? Outline{rows, columns} : Outline{columns, rows};
}

inline OperandSpec vector_n(const char* name, Role role) {
  return {name, role, Form::vector, length_n};
}

// alpha * op(a) * x + beta * y, and every other product of its first two operands.
inline Formulas multiply_add(const View& v) {
  return {{{v.alpha, v.op(0), v.op(1, 1)}, {v.beta, v[2]}}};
}

}  // namespace clvet::blas_suite
