// The expressions of a test file, with what their names stand for.
#pragma once

#include <map>

#include "numeric/array.hpp"
#include "suites/user/expression.hpp"

namespace clvet::user_suite {

// What names stand for in one case.
struct Scope {
  std::map<std::string, Number> numbers;
  std::map<std::string, std::string> words;  // each axis's value as it was written
  std::map<std::string, Array> lanes;        // of the vectors and arrays that are passed by value
  std::map<std::string, Extents> extents;    // of the arrays whose sizes are known so far
};

using Arrays = std::map<std::string, const Array*>;

// All of these throw a UsageError that names the expression's line.
Number evaluate_exactly(const Text& text, const Scope& scope, const Arrays& arrays = {});
double evaluate(const Text& text, const Scope& scope);
// With each {EXPRESSION} replaced by its value.
std::string expand(const Text& text, const Scope& scope);

// An expression for each value of an array, which may index `arrays`. They and the scope must
// outlive it.
class ElementFormula {
 public:
  ElementFormula(const Text& text, const Scope& scope, const Arrays& arrays);
  ElementFormula(const ElementFormula&) = delete;
  ElementFormula& operator=(const ElementFormula&) = delete;

  // Also throws Skip, if the array's values would take too long.
  Number at(const Array& array, std::size_t index);

 private:
  Text text_;
  // The expression reads these.
  Number index_;
  Number lane_;
  std::array<Number, 3> coordinates_ = {Number::integer(0), Number::integer(0), Number::integer(0)};
  std::uint64_t terms_ = 0;
  std::uint64_t terms_at_sample_ = 0;
  Expression expression_;
};

}  // namespace clvet::user_suite
