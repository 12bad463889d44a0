// Judges an array against expected values, within a tolerance that the user gave.
#pragma once

#include "clvet/testing.hpp"
#include "numeric/array.hpp"
#include "record/record.hpp"

namespace clvet {

using testing::Tolerance;

// How far a stored number may lie from `expected`.
double slack(const ElementType& type, double expected, const Tolerance& tolerance);
// "2 ulps or 1e-06 absolute", "exact".
std::string describe(const Tolerance& tolerance);

// A wrong value, and where it is.
struct WrongElement {
  Failure failure;
  std::size_t index;  // of the first
  Allowed allowed = {};
};

struct Comparison {
  std::string name;
  const Array& got;
  // As many stored numbers, of any type.
  const Array& expected;
  Tolerance tolerance;
  Bound bound;
  // Values that are what they were before the launch. May be empty.
  const std::vector<bool>& untouched;
  // Untouched values are left to another check.
  bool passes_untouched = false;
  // It is two results that are compared, so that neither may be a flushed form of the other.
  bool is_between_results = false;
  // A zero's sign counts, a denormal may not be flushed, and a NaN of the same type has its bits.
  bool wants_same_bits = false;

  std::optional<WrongElement> run() const;
};

// Where an array is wrong, in rows of its first extent.
ErrorMap map_of(const std::string& name, const Array& array, const std::vector<bool>& is_wrong);

}  // namespace clvet
