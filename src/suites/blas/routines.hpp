// What a BLAS routine is to the suite: a row that describes its operands, and a short oracle.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "harness/operand.hpp"
#include "oracle/blas/sums.hpp"

namespace clvet::blas_suite {

enum class Layout { col, row };
enum class Transpose { n, t, c };

// A call's arguments other than its operands.
struct Scalars {
  Layout layout = Layout::col;
  std::array<Transpose, 2> transposes = {};
  std::size_t m = 1;
  std::size_t n = 1;
  std::size_t k = 1;
  double alpha = 1;
  double beta = 1;
};

// The libraries agree on the order of a routine's parameters, and differ in how each is passed.
// `transpose` and `operand` stand for the routine's next one.
enum class Parameter { layout, transpose, m, n, k, alpha, beta, operand };

using Dimension = std::size_t Scalars::*;

struct OperandSpec {
  std::string name;
  Role role;
  // As the mathematics sees it, so after any transposition. A vector has no columns.
  Dimension rows;
  Dimension columns = nullptr;
  int transpose = -1;  // which of the call's transposes applies to it

  bool is_vector() const { return columns == nullptr; }
};

// An operand's values, as the mathematics sees them.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> by_rows;
  std::vector<double> by_columns;

  double at(std::size_t i, std::size_t j = 0) const { return by_rows[i * columns + j]; }
  std::span<const double> row(std::size_t i) const { return {&by_rows[i * columns], columns}; }
  std::span<const double> column(std::size_t j) const { return {&by_columns[j * rows], rows}; }
};

struct Routine {
  std::string name;
  std::vector<Parameter> parameters;
  std::vector<OperandSpec> operands;  // the last is the output
  // One element of the output, from the operands' values before the call.
  oracle::Sum (*element)(const Scalars& scalars, std::span<const Matrix> operands, std::size_t i,
                         std::size_t j);
  double (*flops)(const Scalars& scalars);

  std::size_t count(Parameter parameter) const;
  // Those of m, n and k that it has.
  std::vector<Dimension> dimensions() const;
};

const std::vector<Routine>& routines();

}  // namespace clvet::blas_suite
