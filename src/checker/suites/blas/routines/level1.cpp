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

void add_rotations(Table& table) {
  table.push_back(
      {"rotg",
       "SD",
       Level::scalars,
       Degree::linear,
       {operand, operand, operand, operand},
       {number("a", in_out, Content::often_zero), number("b", in_out, Content::often_zero),
        number("c", output), number("s", output)},
       +[](const View& v) { return rotation(v.before, v.after, v.arithmetic); }});
  table.push_back(
      {"rotmg",
       "SD",
       Level::scalars,
       Degree::weights,
       {operand, operand, operand, operand, operand},
       {number("d1", in_out, Content::weight),
        number("d2", in_out, Content::weight),
        number("x1", in_out, Content::often_zero),
        number("y1", input, Content::often_zero),
        {"param", output, Form::tensor, five}},
       +[](const View& v) { return modified_rotation(v.before, v.after, v.arithmetic); }});
  table.push_back({"rot",
                   "SD",
                   Level::vectors,
                   Degree::linear,
                   {n, operand, operand, cosine, sine},
                   {vector_n("x", in_out), vector_n("y", in_out)},
                   +[](const View& v) {
                     const double c = v.alpha.real();
                     const double s = v.beta.real();
                     return rotate(v, {c, s, -s, c});
                   }});
  table.push_back({"rotm",
                   "SD",
                   Level::vectors,
                   Degree::linear,
                   {n, operand, operand, operand},
                   {vector_n("x", in_out),
                    vector_n("y", in_out),
                    {"param", input, Form::tensor, five, Structure::general, Content::rotation}},
                   +[](const View& v) { return rotate(v, rotation_matrix(v[2])); }});
}

void add_updates(Table& table) {
  const auto add = [&](const char* name, std::vector<Parameter> parameters,
                       std::vector<OperandSpec> operands, Formulas (*oracle)(const View&)) {
    table.push_back({name, every_type, Level::vectors, Degree::linear, std::move(parameters),
                     std::move(operands), oracle});
  };
  add("swap", {n, operand, operand}, {vector_n("x", in_out), vector_n("y", in_out)},
      [](const View& v) -> Formulas {
        return {Formula{{1, v[1]}}, Formula{{1, v[0]}}};
      });
  add("scal", {n, factor, operand}, {vector_n("x", in_out)}, [](const View& v) -> Formulas {
    return {Formula{{v.alpha, v[0]}}};
  });
  add("copy", {n, operand, operand}, {vector_n("x", input), vector_n("y", output)},
      [](const View& v) -> Formulas {
        return {Formula{{1, v[0]}}};
      });
  add("axpy", {n, alpha, operand, operand}, {vector_n("x", input), vector_n("y", in_out)},
      [](const View& v) -> Formulas {
        return {{{v.alpha, v[0]}, {1, v[1]}}};
      });
}

template <bool conjugates>
Routine dot(const char* name, std::string_view letters) {
  return {name,
          letters,
          Level::vectors,
          Degree::bilinear,
          {n, result, operand, operand},
          {vector_n("x", input), vector_n("y", input), number("result", output)},
          +[](const View& v) -> Formulas {
            return {Formula{{1, conjugates ? v[0].adjoint() : v[0].transposed(), v[1]}}};
          }};
}

Routine reduction(const char* name, Form form, Oracle oracle) {
  return {
      name,           every_type,           Level::vectors,
      Degree::linear, {n, result, operand}, {vector_n("x", input), {"result", output, form, one}},
      oracle};
}

Formulas total(const Matrix& x) {
  return {Formula{{1, x.transposed(), ones(x.rows)}}};
}

template <bool by_magnitude, bool for_largest>
Routine finder(const char* name) {
  Routine routine = reduction(
      name, Form::index_result, +[](const View& v) {
        return search({by_magnitude, for_largest}, v[0], v.after[1].at(0).real(), v.any_tie,
                      v.arithmetic);
      });
  routine.operands[0].content = by_magnitude ? Content::ranked : Content::ordered;
  return routine;
}

}  // namespace

void add_level1(Table& table) {
  add_rotations(table);
  add_updates(table);
  table.push_back(dot<false>("dot", real_types));
  table.push_back(dot<false>("dotu", complex_types));
  table.push_back(dot<true>("dotc", complex_types));
  table.push_back(reduction(
      "nrm2", Form::real_result,
      +[](const View& v) { return norm(v[0], v.after[1].at(0).real(), v.arithmetic); }));
  table.push_back(reduction(
      "asum", Form::real_result,
      +[](const View& v) { return total(absolute_parts(v[0], v.arithmetic.type->is_complex)); }));
  table.push_back(reduction(
      "sum", Form::tensor, +[](const View& v) { return total(v[0]); }));
  table.push_back(finder<true, true>("amax"));
  table.push_back(finder<true, false>("amin"));
  table.push_back(finder<false, true>("max"));
  table.push_back(finder<false, false>("min"));
}

}  // namespace clvet::blas_suite
