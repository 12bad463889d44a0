#include "suites/blas/routines.hpp"

#include <algorithm>

namespace clvet::blas_suite {
namespace {

using Operands = std::span<const Matrix>;
using enum Parameter;

constexpr Dimension dim_m = &Scalars::m;
constexpr Dimension dim_n = &Scalars::n;
constexpr Dimension dim_k = &Scalars::k;

double real(std::size_t count) {
  return static_cast<double>(count);
}

Routine axpy() {
  return {"axpy",
          {n, alpha, operand, operand},
          {{"x", Role::input, dim_n}, {"y", Role::in_out, dim_n}},
          [](const Scalars& s, Operands in, std::size_t i, std::size_t) {
            return oracle::scaled_add(s.alpha, in[0].at(i), in[1].at(i));
          },
          [](const Scalars& s) { return 2 * real(s.n); }};
}

Routine gemm() {
  return {"gemm",
          {layout, transpose, transpose, m, n, k, alpha, operand, operand, beta, operand},
          {{"a", Role::input, dim_m, dim_k, 0},
           {"b", Role::input, dim_k, dim_n, 1},
           {"c", Role::in_out, dim_m, dim_n}},
          [](const Scalars& s, Operands in, std::size_t i, std::size_t j) {
            return oracle::scaled_dot(s.alpha, in[0].row(i), in[1].column(j), s.beta,
                                      in[2].at(i, j));
          },
          [](const Scalars& s) { return 2 * real(s.m) * real(s.n) * real(s.k); }};
}

}  // namespace

std::size_t Routine::count(Parameter parameter) const {
  return std::count(parameters.begin(), parameters.end(), parameter);
}

std::vector<Dimension> Routine::dimensions() const {
  std::vector<Dimension> found;
  for (const auto& [parameter, dimension] : {std::pair{m, dim_m}, {n, dim_n}, {k, dim_k}}) {
    if (count(parameter) > 0) {
      found.push_back(dimension);
    }
  }
  return found;
}

const std::vector<Routine>& routines() {
  static const std::vector<Routine> table = {axpy(), gemm()};
  return table;
}

}  // namespace clvet::blas_suite
