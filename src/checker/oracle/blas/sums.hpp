// Nearly every output of a BLAS routine is a sum of products. This file evaluates such sums and
// bounds their error. docs/blas-bounds.md has the derivations.
#pragma once

#include <optional>
#include <vector>

#include "oracle/blas/matrix.hpp"

namespace clvet::blas_oracle {

// scale * left, or scale * left * right. With a zero scale its matrices are not read.
struct Term {
  Number scale;
  Matrix left;
  std::optional<Matrix> right;
  bool elementwise = false;

  bool is_product() const { return right && !elementwise; }
};

// A matrix, as the sum of its terms.
using Formula = std::vector<Term>;

// The most products that one element adds up.
std::size_t longest_sum(const Formula& formula);

// One element of a formula.
struct Sum {
  Wide real = 0;
  Wide imag = 0;
  double magnitude = 0;        // the sum of the products' magnitudes
  std::size_t operations = 0;  // the most roundings that one product can pass through
};

using Wanted = std::function<bool(std::size_t i, std::size_t j)>;
using SumVisitor = std::function<void(std::size_t i, std::size_t j, const Sum&)>;

// Evaluates the wanted elements. It keeps a copy of the smaller factor of each product.
void for_each_sum(const Formula& formula, const Outline& outline, const Wanted& wanted,
                  const SumVisitor& visit);

// Freivalds' test, in time proportional to the matrices' sizes: the rows in which a formula of
// integers is not zero. `probe` has a positive integer below 2^12 for each column.
std::vector<std::size_t> nonzero_rows(const Formula& formula, std::size_t rows,
                                      const std::vector<double>& probe);

// The permitted values of one element: a centre, and a radius around it.
struct Expected {
  Wide real = 0;
  Wide imag = 0;
  double radius = 0;  // on each part
  bool is_complex = false;

  bool contains(Number got) const;
  // The same set as a list of alternatives. Each gives the permitted values of every part.
  std::vector<std::vector<Allowed>> alternatives() const;
  std::string describe() const;
};

// The properties of a library's arithmetic, and of the inputs, that decide the error bound.
struct Arithmetic {
  const Type* type;
  double unit_roundoff;
  // If it is not zero, every product is a multiple of this power of two.
  double quantum = 0;
  // However long a sum is, its error may be only that of this many roundings.
  std::size_t most_roundings = std::numeric_limits<std::size_t>::max();

  // The permitted values of a sum that is added in any order, with or without fused multiply-add.
  Expected expect(const Sum& sum) const;
};

// The policy for Arithmetic::most_roundings in a long sum.
std::size_t long_sum_roundings(const Type& type);

}  // namespace clvet::blas_oracle
