#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {
namespace {

using enum Parameter;
using enum Role;
using enum Form;
using enum Structure;

Outline side_square(const Scalars& s) {
  return s.on_right ? Outline{s.n, s.n} : Outline{s.m, s.m};
}

Outline n_by_k(const Scalars& s) {
  return as_stored(s.transposes[0], s.n, s.k);
}

// alpha * op(a) * b, or alpha * b * op(a).
blas_oracle::Term sided_product(const View& v) {
  return v.scalars.on_right ? blas_oracle::Term{v.alpha, v[1], v.op(0)}
                            : blas_oracle::Term{v.alpha, v.op(0), v[1]};
}

Routine level3(const char* name, std::string_view letters, const std::vector<Parameter>& parameters,
               const std::vector<OperandSpec>& operands, Oracle oracle) {
  return {name, letters, Level::matrices, Degree::bilinear, parameters, operands, oracle};
}

Routine gemm() {
  return level3(
      "gemm", with_mixed_products,
      {layout, transpose, transpose, m, n, k, alpha, operand, operand, beta, operand},
      {{"a", input, dense, [](const Scalars& s) { return as_stored(s.transposes[0], s.m, s.k); }},
       {"b", input, dense, [](const Scalars& s) { return as_stored(s.transposes[1], s.k, s.n); }},
       {"c", in_out, dense, m_by_n}},
      multiply_add);
}

Routine symmetric_product(const char* name, Structure structure) {
  return level3(name, structure == hermitian ? complex_types : every_type,
                {layout, side, triangle, m, n, alpha, operand, operand, beta, operand},
                {{"a", input, dense, side_square, structure},
                 {"b", input, dense, m_by_n},
                 {"c", in_out, dense, m_by_n}},
                [](const View& v) -> Formulas {
                  return {{sided_product(v), {v.beta, v[2]}}};
                });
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
          [](const View& v) -> Formulas {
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
  routine.oracle = [](const View& v) -> Formulas {
    return {{{v.alpha, v.op(0), flipped<is_hermitian>(v.op(1))},
             {is_hermitian ? std::conj(v.alpha) : v.alpha, v.op(1), flipped<is_hermitian>(v.op(0))},
             {v.beta, v[2]}}};
  };
  return routine;
}

Routine triangular_product(const char* name) {
  return level3(name, every_type,
                {layout, side, triangle, transpose, diagonal, m, n, alpha, operand, operand},
                {{"a", input, dense, side_square, triangular}, {"b", in_out, dense, m_by_n}},
                [](const View& v) -> Formulas { return {Formula{sided_product(v)}}; });
}

System sided_system(const View& v) {
  return v.scalars.on_right ? System{v.op(0).transposed(), v.alpha, v[1].transposed()}
                            : System{v.op(0), v.alpha, v[1]};
}

}  // namespace

Table level3_routines() {
  return {gemm(),
          symmetric_product("symm", symmetric),
          symmetric_product("hemm", hermitian),
          rank_k<false>("syrk"),
          rank_k<true>("herk"),
          rank_2k<false>("syr2k"),
          rank_2k<true>("her2k"),
          triangular_product("trmm"),
          solve_of(triangular_product("trsm"), sided_system)};
}

}  // namespace clvet::blas_suite
