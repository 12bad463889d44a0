#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {
namespace {

using enum Parameter;
using enum Role;
using blas_oracle::ones;

Outline one(const Scalars& /*scalars*/) {
  return {1, 1};
}

Outline five(const Scalars& /*scalars*/) {
  return {5, 1};
}

OperandSpec number(const char* name, Role role, Content content = Content::plain) {
  return {name, role, Form::tensor, one, Structure::general, content};
}

Formulas rotate(const View& v, const std::array<double, 4>& h) {
  return {{{h[0], v[0]}, {h[1], v[1]}}, {{h[2], v[0]}, {h[3], v[1]}}};
}

// rotg and rotmg, whose only parameters are their operands.
Routine generator(const char* name, Degree degree, const std::vector<OperandSpec>& operands,
                  Oracle oracle) {
  const std::vector parameters(operands.size(), operand);
  return {name, "SD", Level::scalars, degree, parameters, operands, oracle};
}

// A routine on vectors whose result is linear in their size.
Routine level1(const char* name, std::string_view letters, const std::vector<Parameter>& parameters,
               const std::vector<OperandSpec>& operands, Oracle oracle) {
  return {name, letters, Level::vectors, Degree::linear, parameters, operands, oracle};
}

template <bool conjugates>
Routine dot(const char* name, std::string_view letters) {
  Routine routine = level1(
      name, letters, {n, result, operand, operand},
      {vector_n("x", input), vector_n("y", input), number("result", output)}, [](const View& v) {
        return one_term(1, conjugates ? v[0].adjoint() : v[0].transposed(), v[1]);
      });
  routine.degree = Degree::bilinear;
  return routine;
}

Routine reduction(const char* name, Form form, Oracle oracle) {
  return level1(name, every_type, {n, result, operand},
                {vector_n("x", input), {"result", output, form, one}}, oracle);
}

Formulas total(const Matrix& x) {
  return one_term(1, x.transposed(), ones(x.rows));
}

template <bool by_magnitude, bool for_largest>
Routine finder(const char* name) {
  Routine routine = reduction(name, Form::index_result, [](const View& v) {
    return search(by_magnitude, for_largest, v[0], v.after[1].at(0).real(), v.any_tie,
                  v.arithmetic);
  });
  routine.operands[0].content = by_magnitude ? Content::ranked : Content::ordered;
  return routine;
}

}  // namespace

Table level1_routines() {
  const OperandSpec x_in = vector_n("x", input);
  const OperandSpec x = vector_n("x", in_out);
  const OperandSpec y = vector_n("y", in_out);
  const OperandSpec param = {"param", output, Form::tensor, five};
  const OperandSpec h = {"param", input, Form::tensor, five, Structure::general, Content::rotation};
  return {
      generator("rotg", Degree::linear,
                {number("a", in_out, Content::often_zero), number("b", in_out, Content::often_zero),
                 number("c", output), number("s", output)},
                [](const View& v) { return rotation(v.before, v.after, v.arithmetic); }),
      generator("rotmg", Degree::weights,
                {number("d1", in_out, Content::weight), number("d2", in_out, Content::weight),
                 number("x1", in_out, Content::often_zero),
                 number("y1", input, Content::often_zero), param},
                [](const View& v) { return modified_rotation(v.before, v.after, v.arithmetic); }),
      level1("rot", "SD", {n, operand, operand, cosine, sine}, {x, y},
             [](const View& v) {
               return rotate(v, {v.alpha.real(), v.beta.real(), -v.beta.real(), v.alpha.real()});
             }),
      level1("rotm", "SD", {n, operand, operand, operand}, {x, y, h},
             [](const View& v) { return rotate(v, rotation_matrix(v[2])); }),
      level1("swap", every_type, {n, operand, operand}, {x, y},
             [](const View& v) {
               return Formulas{Formula{{1, v[1]}}, Formula{{1, v[0]}}};
             }),
      level1("scal", every_type, {n, factor, operand}, {x},
             [](const View& v) { return one_term(v.alpha, v[0]); }),
      level1("copy", with_conversions, {n, operand, operand}, {x_in, vector_n("y", output)},
             [](const View& v) {
               const auto rounded = [x = v[0], type = v.arithmetic.type](std::size_t i,
                                                                         std::size_t) {
                 return type->round(x.at(i));
               };
               return one_term(1, v.arithmetic.type->is_mixed() ? Matrix{v[0], rounded} : v[0]);
             }),
      level1("axpy", every_type, {n, alpha, operand, operand}, {x_in, y},
             [](const View& v) -> Formulas {
               return {{{v.alpha, v[0]}, {1, v[1]}}};
             }),
      dot<false>("dot", real_types),
      dot<false>("dotu", complex_types),
      dot<true>("dotc", complex_types),
      reduction("nrm2", Form::real_result,
                [](const View& v) { return norm(v[0], v.after[1].at(0).real(), v.arithmetic); }),
      reduction(
          "asum", Form::real_result,
          [](const View& v) { return total(absolute_parts(v[0], v.arithmetic.type->is_complex)); }),
      reduction("sum", Form::tensor, [](const View& v) { return total(v[0]); }),
      finder<true, true>("amax"),
      finder<true, false>("amin"),
      finder<false, true>("max"),
      finder<false, false>("min")};
}

}  // namespace clvet::blas_suite
