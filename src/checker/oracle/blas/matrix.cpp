#include "oracle/blas/matrix.hpp"

namespace clvet::blas_oracle {

std::size_t Outline::count() const {
  if (below >= rows && above >= columns) {
    return rows * columns;
  }
  std::size_t total = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    total += row(i).size();
  }
  return total;
}

Matrix ones(std::size_t rows) {
  return {{rows, 1}, [](std::size_t, std::size_t) { return Number(1); }};
}

Matrix absolute_parts(const Matrix& vector, bool is_complex) {
  const std::size_t parts = is_complex ? 2 : 1;
  return {{vector.rows * parts, 1}, [=](std::size_t i, std::size_t) {
            const Number value = vector.at(i / parts);
            return Number(std::abs(i % parts == 0 ? value.real() : value.imag()));
          }};
}

std::size_t Storage::least_leading() const {
  const std::size_t run = by_rows ? columns : rows;
  return packing == Packing::band ? below + above + 1 : std::max<std::size_t>(run, 1);
}

std::size_t Storage::span() const {
  if (rows == 0 || columns == 0) {
    return 0;
  }
  if (packing == Packing::packed) {
    return rows * (rows + 1) / 2;
  }
  const std::size_t runs = by_rows ? rows : columns;
  return (runs - 1) * leading + (least_leading() - 1) * std::abs(increment) + 1;
}

std::size_t Storage::index(std::size_t i, std::size_t j) const {
  // Storing by rows is storing the transpose by columns.
  const auto [along, run] = by_rows ? std::pair(j, i) : std::pair(i, j);
  const std::size_t before_diagonal = by_rows ? below : above;
  switch (packing) {
    case Packing::band:
      return run * leading + before_diagonal + along - run;
    case Packing::packed:
      return before_diagonal > 0 ? run * (run + 1) / 2 + along
                                 : run * (2 * rows - run - 1) / 2 + along;
    default:
      return run * leading + (increment > 0 ? along : rows - 1 - along) * std::abs(increment);
  }
}

Matrix mirrored(const Matrix& triangle, Structure structure) {
  const std::size_t width = std::max(triangle.below, triangle.above);
  const bool is_upper = triangle.above > 0;
  return {{triangle.rows, triangle.columns, width, width}, [=](std::size_t i, std::size_t j) {
            if (i == j || (i < j) == is_upper) {
              return triangle.at(i, j);
            }
            const Number opposite = triangle.at(j, i);
            return structure == Structure::hermitian ? std::conj(opposite) : opposite;
          }};
}

Matrix with_implied_diagonal(const Matrix& matrix, bool is_unit) {
  return {matrix, [=](std::size_t i, std::size_t j) {
            return i == j ? Number(is_unit ? 1 : matrix.at(i, j).real()) : matrix.at(i, j);
          }};
}

}  // namespace clvet::blas_oracle
