#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/case_id.hpp"

namespace clvet {

// "suite[/test][/key=value...]", where commas give alternatives and letter case does not matter.
struct Selector {
  std::string text;  // as typed
  Strings suites;
  Strings tests;  // empty for any
  std::vector<Axis> constraints;

  // Checks the form alone, and throws UsageError.
  static Selector parse(std::string_view text);

  bool matches_test(std::string_view suite, std::string_view test) const;
  // A case without one of the selector's keys does not match.
  bool matches(const CaseId& id) const;
  // The values given for `key`, or null.
  const Strings* values(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view cause) const;

  // Refuses a key or value that is not in `vocabulary`, with the nearest that are.
  void require_known(const std::vector<Axis>& vocabulary) const;
  // For a selector of known words that matches none of `cases`: names the constraint at fault.
  [[noreturn]] void refuse_combination(std::vector<CaseId> cases) const;
};

}  // namespace clvet
