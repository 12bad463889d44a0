// The expressions of a test file, which are worked out in double precision.
#pragma once

#include <map>
#include <memory>

#include "suites/user/test_file.hpp"
#include "testing/array.hpp"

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
  ~ElementFormula();

  double at(const Array& array, std::size_t index);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace clvet::user_suite
