#include "oracle/blas/scalar_checks.hpp"

namespace clvet::blas_oracle {
namespace {

Wide scalar(const Matrix& operand) {
  return operand.at(0).real();
}

ScalarCheck check(const char* name, Wide got, Wide value, Wide error) {
  return {name, static_cast<double>(got), within(value, error)};
}

}  // namespace

ScalarChecks norm(const Matrix& x, double got, const Arithmetic& arithmetic) {
  constexpr std::size_t scaling_and_root = 16;
  const Matrix parts = absolute_parts(x, arithmetic.type->is_complex);
  Wide squares = 0;
  std::size_t nonzeros = 0;
  for (std::size_t i = 0; i < parts.rows; ++i) {
    const Wide part = parts.at(i).real();
    squares += part * part;
    nonzeros += part != 0 ? 1 : 0;
  }
  const Wide root = std::sqrt(squares);
  const std::size_t roundings = std::min(nonzeros, arithmetic.most_roundings) + scaling_and_root;
  return {check("the norm", got, root, gamma(roundings, arithmetic.unit_roundoff) * root)};
}

ScalarChecks search(bool by_magnitude, bool for_largest, const Matrix& x, double got, bool any_tie,
                    const Arithmetic& arithmetic) {
  const auto rank = [&](std::size_t i) {
    const Number value = x.at(i);
    const Wide key =
        by_magnitude ? Wide{std::abs(value.real())} + std::abs(value.imag()) : value.real();
    return for_largest ? key : -key;
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < x.rows; ++i) {
    best = rank(i) > rank(best) ? i : best;
  }
  Allowed allowed = Allowed::exactly(static_cast<double>(best));
  if (got >= 0 && got < static_cast<double>(x.rows)) {
    const Wide chosen = rank(static_cast<std::size_t>(got));
    // A complex magnitude is a rounded sum, so close ones may tie or change places.
    const bool rounds = arithmetic.type->is_complex && arithmetic.quantum == 0;
    const Wide slack = gamma(2, arithmetic.unit_roundoff) * std::abs(chosen);
    if ((any_tie && chosen == rank(best)) || (rounds && chosen + slack >= rank(best))) {
      allowed.or_exactly(got);
    }
  }
  return {{"the index, counted from 0", got, allowed}};
}

ScalarChecks rotation(std::span<const Matrix> before, std::span<const Matrix> after,
                      const Arithmetic& arithmetic) {
  const Wide a = scalar(before[0]);
  const Wide b = scalar(before[1]);
  const bool a_is_larger = std::abs(a) > std::abs(b);
  const Wide r = std::copysign(std::sqrt(a * a + b * b), a_is_larger ? a : b);
  const Wide c = r == 0 ? 1 : a / r;
  const Wide s = r == 0 ? 0 : b / r;
  const Wide z = a_is_larger || r == 0 ? s : (c == 0 ? 1 : 1 / c);
  const double error = gamma(24, arithmetic.unit_roundoff);
  ScalarChecks checks;
  for (const auto& [name, value] : {std::pair{"r", r}, {"z", z}, {"c", c}, {"s", s}}) {
    checks.push_back(check(name, scalar(after[checks.size()]), value, error * std::abs(value)));
  }
  return checks;
}

ScalarChecks modified_rotation(std::span<const Matrix> before, std::span<const Matrix> after,
                               const Arithmetic& arithmetic) {
  const auto [h11, h12, h21, h22] = rotation_matrix(after[4]);
  const Wide x = scalar(before[2]);
  const Wide y = scalar(before[3]);
  const Wide d1 = scalar(after[0]);
  const Wide d2 = scalar(after[1]);
  const double error = gamma(32, arithmetic.unit_roundoff);
  const auto identity = [&](const char* name, Wide first, Wide second, Wide value) {
    // The terms come from the library's results. One that has overflowed would make the bound
    // infinite, so the bound is then zero.
    const Wide size = std::abs(first) + std::abs(second);
    return check(name, first + second, value, std::isfinite(size) ? error * size : 0);
  };
  // The results are unique only up to scaling, so we check what defines them.
  return {identity("h11*x1 + h12*y1, the new x1", h11 * x, h12 * y, scalar(after[2])),
          identity("h21*x1 + h22*y1", h21 * x, h22 * y, 0),
          identity("d1*h11^2 + d2*h21^2, the old d1", d1 * h11 * h11, d2 * h21 * h21,
                   scalar(before[0])),
          identity("d1*h12^2 + d2*h22^2, the old d2", d1 * h12 * h12, d2 * h22 * h22,
                   scalar(before[1])),
          identity("d1*h11*h12 + d2*h21*h22", d1 * h11 * h12, d2 * h21 * h22, 0)};
}

std::array<double, 4> rotation_matrix(const Matrix& parameters) {
  const auto at = [&](std::size_t i) { return parameters.at(i).real(); };
  const double flag = at(0);
  if (flag == -2) {
    return {1, 0, 0, 1};
  }
  if (flag == -1) {
    return {at(1), at(3), at(2), at(4)};
  }
  if (flag == 0) {
    return {1, at(3), at(2), 1};
  }
  if (flag == 1) {
    return {at(1), 1, -1, at(4)};
  }
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  return {nan, nan, nan, nan};
}

}  // namespace clvet::blas_oracle
