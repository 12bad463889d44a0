#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {
namespace {

using enum Parameter;
using enum Role;
using enum Form;
using enum Structure;

Outline beside(const Scalars& s) {
  return s.on_right ? Outline{s.n, s.n} : Outline{s.m, s.m};
}

Outline n_by_k(const Scalars& s) {
  return under(s.transposes[0], s.n, s.k);
}

// alpha * op(a) * b, or alpha * b * op(a).
blas_oracle::Term sided(const View& v) {
  return v.scalars.on_right ? blas_oracle::Term{v.alpha, v[1], v.op(0)}
                            : blas_oracle::Term{v.alpha, v.op(0), v[1]};
}

Routine gemm() {
  return {"gemm",
          every_type,
          Level::matrices,
          Degree::bilinear,
          {layout, transpose, transpose, m, n, k, alpha, operand, operand, beta, operand},
          {{"a", input, dense, [](const Scalars& s) { return under(s.transposes[0], s.m, s.k); }},
           {"b", input, dense, [](const Scalars& s) { return under(s.transposes[1], s.k, s.n); }},
           {"c", in_out, dense, m_by_n}},
          multiply_add};
}

Routine symmetric_product(const char* name, Structure structure) {
  return {name,
          structure == hermitian ? complex_types : every_type,
          Level::matrices,
          Degree::bilinear,
          {layout, side, triangle, m, n, alpha, operand, operand, beta, operand},
          {{"a", input, dense, beside, structure},
           {"b", input, dense, m_by_n},
           {"c", in_out, dense, m_by_n}},
          +[](const View& v) -> Formulas {
            return {{sided(v), {v.beta, v[2]}}};
          }};
}

template <bool is_hermitian>
Matrix flipped(const Matrix& matrix) {
  return is_hermitian ? matrix.adjoint() : matrix.transposed();
}

template <bool is_hermitian>
Routine rank_k(const char* name) {
  return {name,
          is_hermitian ? complex_types : every_type,
          Level::matrices,
          Degree::square,
          {layout, triangle, transpose, n, k, is_hermitian ? real_alpha : alpha, operand,
           is_hermitian ? real_beta : beta, operand},
          {{"a", input, dense, n_by_k},
           {"c", in_out, dense, n_by_n, is_hermitian ? hermitian : symmetric}},
          +[](const View& v) -> Formulas {
            return {{{v.alpha, v.op(0), flipped<is_hermitian>(v.op(0))}, {v.beta, v[1]}}};
          },
          is_hermitian ? "nc" : "nt"};
}

template <bool is_hermitian>
Routine rank_2k(const char* name) {
  Routine routine = rank_k<is_hermitian>(name);
  routine.degree = Degree::bilinear;
  routine.parameters = {
      layout, triangle, transpose, n, k, alpha, operand, operand, is_hermitian ? real_beta : beta,
      operand};
  routine.operands.insert(routine.operands.begin() + 1, {"b", input, dense, n_by_k});
  routine.oracle = +[](const View& v) -> Formulas {
    return {{{v.alpha, v.op(0), flipped<is_hermitian>(v.op(1))},
             {is_hermitian ? std::conj(v.alpha) : v.alpha, v.op(1), flipped<is_hermitian>(v.op(0))},
             {v.beta, v[2]}}};
  };
  return routine;
}

Routine trmm() {
  return {"trmm",
          every_type,
          Level::matrices,
          Degree::bilinear,
          {layout, side, triangle, transpose, diagonal, m, n, alpha, operand, operand},
          {{"a", input, dense, beside, triangular}, {"b", in_out, dense, m_by_n}},
          +[](const View& v) -> Formulas { return {Formula{sided(v)}}; }};
}

Routine trsm() {
  Routine routine = trmm();
  routine.name = "trsm";
  routine.letters = no_half;
  routine.degree = Degree::quotient;
  routine.operands[0].content = Content::coefficients;
  routine.oracle = +[](const View& v) {
    return v.scalars.on_right ? System{v.op(0).transposed(), v.alpha, v[1].transposed()}
                              : System{v.op(0), v.alpha, v[1]};
  };
  return routine;
}

}  // namespace

void add_level3(Table& table) {
  table.push_back(gemm());
  table.push_back(symmetric_product("symm", symmetric));
  table.push_back(symmetric_product("hemm", hermitian));
  table.push_back(rank_k<false>("syrk"));
  table.push_back(rank_k<true>("herk"));
  table.push_back(rank_2k<false>("syr2k"));
  table.push_back(rank_2k<true>("her2k"));
  table.push_back(trmm());
  table.push_back(trsm());
}

}  // namespace clvet::blas_suite
