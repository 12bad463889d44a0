// The expressions of a test file, which are worked out in double precision.
#pragma once

#include <map>

#include "numeric/array.hpp"
#include "suites/user/expression.hpp"

namespace clvet::user_suite {

// What names stand for in one case.
struct Scope {
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> words;  // each axis's value as it was written
};

using Arrays = std::map<std::string, const Array*>;

// All of these throw a UsageError that names the expression's line.
double evaluate(const Text& text, const Scope& scope);
// With each {EXPRESSION} replaced by its value.
std::string expand(const Text& text, const Scope& scope);

// An expression for each value of an array, which may index `arrays`.
class ElementFormula {
 public:
  ElementFormula(const Text& text, const Scope& scope, const Arrays& arrays);
  ElementFormula(const ElementFormula&) = delete;
  ElementFormula& operator=(const ElementFormula&) = delete;

  double at(const Array& array, std::size_t index);

 private:
  Text text_;
  // The expression reads these.
  double index_ = 0;
  double lane_ = 0;
  std::array<double, 3> coordinates_ = {};
  Expression expression_;
};

}  // namespace clvet::user_suite
