// Nearly every output of a BLAS routine is a sum of products, and this is what may become of one.
// docs/blas-bounds.md has the derivations.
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
  double magnitude = 0;        // the same sum, of magnitudes
  std::size_t operations = 0;  // the most that any one product can pass through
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

// What an element may be.
struct Expected {
  Wide real = 0;
  Wide imag = 0;
  double radius = 0;  // on each part
  bool is_complex = false;

  bool contains(Number got) const;
  // The same, as choices that each say what every part may be.
  std::vector<std::vector<Allowed>> alternatives() const;
  std::string describe() const;
};

// How a library computes, and on what data.
struct Arithmetic {
  const Type* type;
  double unit_roundoff;
  // If it is not zero, every product is a multiple of this power of two.
  double quantum = 0;
  // However long a sum is, its error may be only that of this many roundings.
  std::size_t most_roundings = std::numeric_limits<std::size_t>::max();

  // For any order of summation, fused or not.
  Expected expect(const Sum& sum) const;
};

// The policy for Arithmetic::most_roundings in a long sum.
std::size_t long_sum_roundings(const Type& type);

}  // namespace clvet::blas_oracle
