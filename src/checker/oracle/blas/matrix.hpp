// BLAS operands as mathematical matrices, and the layouts in which BLAS stores them.
#pragma once

#include <algorithm>
#include <functional>

#include "oracle/blas/number.hpp"

namespace clvet::blas_oracle {

struct Range {
  std::size_t first;
  std::size_t end;

  std::size_t size() const { return end > first ? end - first : 0; }
};

// A matrix's size and band. A triangle is a band with no diagonals on one side. Elements outside
// the band are left out of every sum, and not taken as zeros, since 0 * Inf would give NaN.
struct Outline {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t below = rows;  // diagonals
  std::size_t above = columns;

  Range row(std::size_t i) const {
    return {i > below ? i - below : 0, std::min(columns, i + above + 1)};
  }
  Range column(std::size_t j) const { return flipped().row(j); }
  Outline flipped() const { return {columns, rows, above, below}; }
  std::size_t widest_row() const { return std::min(columns, below + above + 1); }
  std::size_t count() const;
};

// A view that owns no elements. A vector is a matrix of one column.
struct Matrix : Outline {
  std::function<Number(std::size_t, std::size_t)> element;
  bool swaps = false;
  bool conjugates = false;

  Number at(std::size_t i, std::size_t j = 0) const {
    const Number value = swaps ? element(j, i) : element(i, j);
    return conjugates ? std::conj(value) : value;
  }
  Matrix transposed() const { return {flipped(), element, !swaps, conjugates}; }
  Matrix adjoint() const { return {flipped(), element, !swaps, !conjugates}; }
};

Matrix ones(std::size_t rows);
// The absolute values of a vector's real and, if it has them, imaginary parts.
Matrix absolute_parts(const Matrix& vector, bool is_complex);

enum class Packing { dense, band, packed };

// Where the stored elements lie, counted in elements from the operand's offset.
struct Storage : Outline {
  Packing packing = Packing::dense;
  bool by_rows = false;
  std::size_t leading = 0;
  std::ptrdiff_t increment = 1;  // of a vector

  std::size_t least_leading() const;
  // The length of the smallest legal buffer.
  std::size_t span() const;
  std::size_t index(std::size_t i, std::size_t j) const;

  // Calls visit(i, j, index), in an order that does not depend on the layout.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t j = 0; j < columns; ++j) {
      const Range range = column(j);
      for (std::size_t i = range.first; i < range.end; ++i) {
        visit(i, j, index(i, j));
      }
    }
  }
};

enum class Structure { general, symmetric, hermitian, triangular };

// The whole matrix that a stored triangle stands for. A Hermitian diagonal is left as it is.
Matrix mirrored(const Matrix& triangle, Structure structure);
// Replaces what BLAS does not read of a diagonal: all of a unit one, or else its imaginary part.
Matrix with_implied_diagonal(const Matrix& matrix, bool is_unit);

}  // namespace clvet::blas_oracle
