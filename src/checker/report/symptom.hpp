#pragma once

#include <string>

#include "record/record.hpp"

namespace clvet {

// The worst first.
enum class Severity {
  crash,
  hang,
  undefined,
  wrong_data,
  refusal,
  slow_build,
  flaky,
  policy,
  error_code,
  mended,
  our_error
};

// "wrong data".
std::string_view name_of(Severity severity);

// What went wrong with a case, less all that is peculiar to that case.
struct Symptom {
  Severity severity;   // never `policy`, which only a whole finding can be
  std::string effect;  // follows the cases in a sentence: "gives alpha 0 for 1"
  std::string pattern = {};

  // Wrong values in which no pattern was seen.
  bool is_vague() const;
  // Wrong values in the result, whose pattern may vary with the inputs of one defect. Any other
  // symptom is a fact of its own, as is damage to memory.
  bool describes_values() const;
};

// Of a record that is not a skip. A pass is taken for a known failure that is mended.
Symptom symptom_of(const Record& record);

}  // namespace clvet
