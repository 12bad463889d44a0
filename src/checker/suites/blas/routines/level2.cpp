#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {
namespace {

using enum Parameter;
using enum Role;
using enum Form;
using enum Structure;

Outline length_m(const Scalars& s) {
  return {s.m, 1};
}

// Leaves out the bandwidth parameters unless the matrix is a band.
Routine level2(const char* name, std::string_view letters, Degree degree, Form form,
               std::vector<Parameter> parameters, std::vector<OperandSpec> operands,
               Oracle oracle) {
  if (form != band) {
    std::erase_if(parameters, [](Parameter p) { return p == bandwidth || p == kl || p == ku; });
  }
  return {name,  letters, Level::matrix_vector, degree, std::move(parameters), std::move(operands),
          oracle};
}

std::string_view types_of(Structure structure) {
  return structure == hermitian ? complex_types : real_types;
}

Routine general_product(const char* name, Form form) {
  const auto x = [](const Scalars& s) {
    return Outline{as_stored(s.transposes[0], s.m, s.n).columns, 1};
  };
  const auto y = [](const Scalars& s) {
    return Outline{as_stored(s.transposes[0], s.m, s.n).rows, 1};
  };
  return level2(name, form == dense ? with_mixed_products : every_type, Degree::bilinear, form,
                {layout, transpose, m, n, kl, ku, alpha, operand, operand, beta, operand},
                {{"a", input, form, m_by_n}, {"x", input, vector, x}, {"y", in_out, vector, y}},
                multiply_add);
}

Routine symmetric_product(const char* name, Form form, Structure structure) {
  return level2(
      name, types_of(structure), Degree::bilinear, form,
      {layout, triangle, n, bandwidth, alpha, operand, operand, beta, operand},
      {{"a", input, form, n_by_n, structure}, vector_n("x", input), vector_n("y", in_out)},
      multiply_add);
}

Routine triangular_product(const char* name, Form form) {
  return level2(name, every_type, Degree::bilinear, form,
                {layout, triangle, transpose, diagonal, n, bandwidth, operand, operand},
                {{"a", input, form, n_by_n, triangular}, vector_n("x", in_out)},
                [](const View& v) { return one_term(1, v.op(0), v[1]); });
}

Routine triangular_solve(const char* name, Form form) {
  return solve_of(triangular_product(name, form), [](const View& v) {
    return System{v.op(0), 1, v[1]};
  });
}

template <bool conjugates>
Routine outer_product(const char* name, std::string_view letters) {
  return level2(
      name, letters, Degree::bilinear, dense, {layout, m, n, alpha, operand, operand, operand},
      {{"x", input, vector, length_m}, vector_n("y", input), {"a", in_out, dense, m_by_n}},
      [](const View& v) -> Formulas {
        return {{{v.alpha, v[0], conjugates ? v[1].adjoint() : v[1].transposed()}, {1, v[2]}}};
      });
}

Routine rank_one(const char* name, Form form, Structure structure) {
  return level2(name, types_of(structure), Degree::square, form,
                {layout, triangle, n, real_alpha, operand, operand},
                {vector_n("x", input), {"a", in_out, form, n_by_n, structure}},
                [](const View& v) -> Formulas {
                  return {{{v.alpha, v[0], v[0].adjoint()}, {1, v[1]}}};
                });
}

Routine rank_two(const char* name, Form form, Structure structure) {
  return level2(
      name, types_of(structure), Degree::bilinear, form,
      {layout, triangle, n, alpha, operand, operand, operand},
      {vector_n("x", input), vector_n("y", input), {"a", in_out, form, n_by_n, structure}},
      [](const View& v) -> Formulas {
        return {{{v.alpha, v[0], v[1].adjoint()},
                 {std::conj(v.alpha), v[1], v[0].adjoint()},
                 {1, v[2]}}};
      });
}

}  // namespace

Table level2_routines() {
  return {general_product("gemv", dense),
          general_product("gbmv", band),
          symmetric_product("hemv", dense, hermitian),
          symmetric_product("hbmv", band, hermitian),
          symmetric_product("hpmv", packed, hermitian),
          symmetric_product("symv", dense, symmetric),
          symmetric_product("sbmv", band, symmetric),
          symmetric_product("spmv", packed, symmetric),
          triangular_product("trmv", dense),
          triangular_product("tbmv", band),
          triangular_product("tpmv", packed),
          triangular_solve("trsv", dense),
          triangular_solve("tbsv", band),
          triangular_solve("tpsv", packed),
          outer_product<false>("ger", real_types),
          outer_product<false>("geru", complex_types),
          outer_product<true>("gerc", complex_types),
          rank_one("her", dense, hermitian),
          rank_one("hpr", packed, hermitian),
          rank_two("her2", dense, hermitian),
          rank_two("hpr2", packed, hermitian),
          rank_one("syr", dense, symmetric),
          rank_one("spr", packed, symmetric),
          rank_two("syr2", dense, symmetric),
          rank_two("spr2", packed, symmetric)};
}

}  // namespace clvet::blas_suite
