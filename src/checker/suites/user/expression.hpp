// Parses the arithmetic of a test file into a function. docs/test-files.md has the grammar.
#pragma once

#include <functional>

#include "suites/user/test_file.hpp"

namespace clvet::user_suite {

using Expression = std::function<double()>;

// What the names in an expression stand for. Both throw std::invalid_argument with the cause.
struct Names {
  std::function<Expression(const std::string& name)> value;
  std::function<Expression(const std::string& array, std::vector<Expression> indices)> element;
};

// Throws a UsageError that names the expression's line.
Expression parse_expression(const Text& text, const Names& names);

}  // namespace clvet::user_suite
