#pragma once

#include <string>

#include "record/record.hpp"

namespace clvet {

// These are in order, from the worst to the least serious.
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
  fixed,
  our_error
};

// The name that users see, such as "wrong data".
std::string_view name_of(Severity severity);

// What went wrong with a case, without the details that differ from case to case.
struct Symptom {
  Severity severity;   // never `policy`, which only a whole finding can be
  std::string effect;  // follows the cases in a sentence: "gives alpha 0 for 1"
  std::string pattern = {};
  bool is_generic = false;  // wrong values in which no pattern was seen

  // Whether these are wrong values in the result, whose pattern may vary with the inputs although
  // the defect is the same. Other symptoms, such as damage to memory, point to separate defects.
  bool describes_values() const;
};

// The record must not be a skip. A pass is taken to be a known failure that has been fixed.
Symptom symptom_of(const Record& record);

}  // namespace clvet
