#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/case_id.hpp"

namespace clvet {

// "suite[/test][/key=value...]", where commas give alternatives and letter case does not matter.
struct Selector {
  std::string text;  // as typed
  Words suites;
  Words tests;  // empty for any
  std::vector<Axis> constraints;

  // Checks the form alone, and throws UsageError.
  static Selector parse(std::string_view text);

  bool matches_test(std::string_view suite, std::string_view test) const;
  // A case without one of the selector's keys does not match.
  bool matches(const CaseId& id) const;
  // The values given for `key`, or null.
  const Words* values(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view cause) const;

  // Throws a UsageError with the nearest valid names, unless each key and value that the selector
  // names occurs among `cases` and one of them matches it whole.
  void require_match(const std::vector<CaseId>& cases) const;
};

}  // namespace clvet
