// The cases of the functions in the oracle's table, and their ids.
#pragma once

#include "record/case_id.hpp"
#include "suites/builtin/features.hpp"

namespace clvet::builtin_suite {

// The floats are swept in this many cases, by their top bits.
constexpr std::size_t sweep_slices = 16;

// The rows of the table that have one name.
using Rows = std::vector<const Function*>;

struct CallCase {
  const Function* function;
  ScalarType type;
  std::size_t width;
  bool has_constants;
  std::optional<Promise> promise;    // none for a sweep, which judges all but the sign of a zero
  std::optional<std::size_t> slice;  // of a sweep of the floats
  bool is_special = false;           // a sweep judges either the special results or the others

  static CallCase parse(const Rows& rows, const CaseId& id);
  Overload overload() const { return {*function, type, width}; }
};

std::vector<CaseId> call_cases(const Rows& rows);

// Whether the function is also tried on operands that the compiler knows.
bool takes_constants(const Overload& overload);

}  // namespace clvet::builtin_suite
