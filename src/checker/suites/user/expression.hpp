// Parses the arithmetic of a test file into a function. docs/expressions.md has the grammar.
#pragma once

#include <functional>
#include <stdexcept>

#include "numeric/array.hpp"
#include "suites/user/number.hpp"
#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

// It may throw a std::logic_error that gives the cause.
using Expression = std::function<Number()>;

// What the names in an expression stand for. The functions throw std::invalid_argument with the
// cause. The name of a structure's field has dots in it.
struct Names {
  // Returns where the value is kept, which may change between evaluations.
  std::function<const Number*(const std::string& name)> value;
  std::function<Expression(const std::string& array, std::vector<Expression> indices)> element;
  std::function<Extents(const std::string& array)> extents;
  // Counts the terms of the sums and the like that have been worked out.
  std::uint64_t* terms;
};

// How many of those terms one array's values may take.
constexpr std::uint64_t most_terms = 1 << 30;

// Thrown when a single sum would have more.
struct TooManyTerms : std::length_error {
  TooManyTerms() : std::length_error("it has more than 2^30 terms") {}
};

// Throws a UsageError that names the expression's line.
Expression parse_expression(const Text& text, const Names& names);

}  // namespace clvet::user_suite
