#include "suites/blas/routine.hpp"

#include "suites/blas/routines/table.hpp"

namespace clvet::blas_suite {

Matrix View::op(std::size_t operand, std::size_t transpose) const {
  switch (scalars.transposes.at(transpose)) {
    case Transpose::t:
      return before[operand].transposed();
    case Transpose::c:
      return before[operand].adjoint();
    default:
      return before[operand];
  }
}

std::size_t Routine::count(Parameter parameter) const {
  return std::count(parameters.begin(), parameters.end(), parameter);
}

bool Routine::has_any(std::initializer_list<Parameter> some) const {
  return std::any_of(some.begin(), some.end(), [&](Parameter one) { return has(one); });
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
  for (const auto& [parameter, dimension] : {std::pair{Parameter::m, &Scalars::m},
                                             {Parameter::n, &Scalars::n},
                                             {Parameter::k, &Scalars::k}}) {
    if (has(parameter)) {
      found.push_back(dimension);
    }
  }
  return found;
}

const std::vector<Routine>& routines() {
  static const std::vector<Routine> table = [] {
    Table rows;
    for (const auto add : {add_level1, add_level2, add_level3, add_extensions}) {
      add(rows);
    }
    return rows;
  }();
  return table;
}

}  // namespace clvet::blas_suite
