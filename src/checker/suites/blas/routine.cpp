#include "suites/blas/routine.hpp"

#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {

const NumberParameter* find_number(Parameter parameter) {
  using enum Parameter;
  static constexpr auto table = std::to_array<NumberParameter>({
      {m, "m", &Scalars::m},
      {n, "n", &Scalars::n},
      {k, "k", &Scalars::k},
      {bandwidth, "k", &Scalars::k},
      {kl, "kl", &Scalars::kl},
      {ku, "ku", &Scalars::ku},
      {filters, "kernels", &Scalars::filters},
      {batches, "batches", &Scalars::batches},
      {alpha, "alpha", nullptr, &Scalars::alphas},
      {real_alpha, "alpha", nullptr, &Scalars::alphas},
      {alphas, "alphas", nullptr, &Scalars::alphas},
      {factor, "alpha", nullptr, &Scalars::alphas},
      {cosine, "c", nullptr, &Scalars::alphas},
      {beta, "beta", nullptr, &Scalars::betas},
      {real_beta, "beta", nullptr, &Scalars::betas},
      {betas, "betas", nullptr, &Scalars::betas},
      {sine, "s", nullptr, &Scalars::betas},
  });
  const auto* row = std::ranges::find(table, parameter, &NumberParameter::parameter);
  return row != table.end() ? row : nullptr;
}

Matrix View::op(std::size_t operand, std::size_t transpose) const {
  const Transpose kind = scalars.transposes.at(transpose);
  const Matrix& a = before[operand];
  return kind == Transpose::n ? a : (kind == Transpose::t ? a.transposed() : a.adjoint());
}

bool Routine::sums() const {
  switch (level) {
    case Level::vectors:
      return has(Parameter::result) && operands.back().form != Form::index_result;
    case Level::matrix_vector:
      return degree == Degree::bilinear && operands.front().form != Form::vector;
    case Level::matrices:
      return !is_solve();
    case Level::images:
      return has(Parameter::filters) || operands.back().role == Role::in_out;
    default:
      return false;
  }
}

std::vector<std::size_t Scalars::*> Routine::dimensions() const {
  if (has(Parameter::window)) {
    return {&Scalars::m, &Scalars::n};
  }
  std::vector<std::size_t Scalars::*> found;
  for (const Parameter parameter : {Parameter::m, Parameter::n, Parameter::k}) {
    if (has(parameter)) {
      found.push_back(find_number(parameter)->size);
    }
  }
  return found;
}

const std::vector<Routine>& routines() {
  static const std::vector<Routine> table = [] {
    Table rows;
    for (const Table& level : {level1_routines(), level2_routines(), level3_routines()}) {
      rows.insert(rows.end(), level.begin(), level.end());
    }
    add_extensions(rows);
    return rows;
  }();
  return table;
}

}  // namespace clvet::blas_suite
