// CLBlast's routines beyond levels 1 to 3.
#include "suites/blas/routines/table.hpp"
#include "text/strings.hpp"

namespace clvet::blas_suite {
namespace {

using enum Parameter;
using enum Role;
using enum Form;

Outline pixels(const Scalars& s) {
  return {s.window.pixels(), 1};
}

Outline patches(const Scalars& s) {
  return {s.window.patch_size(), s.window.positions()};
}

Routine had() {
  return {"had",
          every_type,
          Level::vectors,
          Degree::bilinear,
          {n, alpha, operand, operand, beta, operand},
          {vector_n("x", input), vector_n("y", input), vector_n("z", in_out)},
          [](const View& v) -> Formulas {
            return {{{.scale = v.alpha, .left = v[0], .right = v[1], .elementwise = true},
                     {v.beta, v[2]}}};
          }};
}

Routine omatcopy() {
  return {
      "omatcopy",
      every_type,
      Level::matrix_vector,
      Degree::linear,
      {layout, transpose, m, n, factor, operand, operand},
      {{"a", input, dense, m_by_n},
       {"b", output, dense, [](const Scalars& s) { return as_stored(s.transposes[0], s.m, s.n); }}},
      [](const View& v) { return one_term(v.alpha, v.op(0)); }};
}

Routine rearrangement(const char* name, const OperandSpec& from, const OperandSpec& to,
                      Oracle oracle) {
  const std::vector parameters = {window, operand, operand};
  return {name, every_type, Level::images, Degree::linear, parameters, {from, to}, oracle};
}

Routine im2col() {
  return rearrangement("im2col", {"im", input, tensor, pixels}, {"col", output, tensor, patches},
                       [](const View& v) { return one_term(1, v.scalars.window.patches(v[0])); });
}

Routine col2im() {
  return rearrangement("col2im", {"col", input, tensor, patches}, {"im", in_out, tensor, pixels},
                       [](const View& v) -> Formulas {
                         const Matrix overlaps = v.scalars.window.overlaps(v[0]);
                         return {{{1, overlaps, blas_oracle::ones(overlaps.columns)}, {1, v[1]}}};
                       });
}

Routine convgemm() {
  const auto weights = [](const Scalars& s) { return Outline{s.filters, s.window.patch_size()}; };
  const auto responses = [](const Scalars& s) { return Outline{s.filters, s.window.positions()}; };
  return {"convgemm",
          real_types,
          Level::images,
          Degree::bilinear,
          {window, filters, batches, operand, operand, operand},
          {{"im", input, tensor, pixels},
           {"kernel", input, tensor, weights, Structure::general, Content::filters},
           {"result", output, tensor, responses}},
          [](const View& v) { return one_term(1, v[1], v.scalars.window.patches(v[0])); }};
}

Routine strided_batched(Routine routine) {
  routine.name += "_strided_batched";
  routine.parameters.push_back(batches);
  return routine;
}

Routine batched(Routine routine) {
  routine.name += "_batched";
  std::ranges::replace(routine.parameters, alpha, alphas);
  std::ranges::replace(routine.parameters, beta, betas);
  routine.parameters.push_back(batches);
  return routine;
}

}  // namespace

void add_extensions(Table& table) {
  const Routine axpy = row_named(table, "axpy");
  const Routine gemm = row_named(table, "gemm");
  for (const Routine& routine : {had(), omatcopy(), im2col(), col2im(), convgemm(), batched(axpy),
                                 batched(gemm), strided_batched(gemm)}) {
    table.emplace_back(routine).in_reference_blas = false;
  }
}

}  // namespace clvet::blas_suite
