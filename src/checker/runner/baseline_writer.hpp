#pragma once

#include <map>
#include <set>
#include <string>

#include "runner/baseline.hpp"

namespace clvet {

// What one or more runs showed.
struct Observations {
  using Case = std::pair<std::string, std::string>;  // the implementation in lower case, and the id

  std::map<Case, std::set<Status>> statuses;
  std::map<std::string, std::string> labels;  // as they were typed, by their lower case
  std::set<std::string> whole_test_files;
  Strings devices;

  // `is_complete` says whether every case of the run has a verdict.
  void add(const RunHeader& header, bool is_complete);
  void add(const Record& record);
};

struct WrittenBaseline {
  std::string text;
  std::size_t failures = 0;  // among the observed cases
  std::size_t passes = 0;
  Strings notes;  // on what became of the old baseline's lines
};

// Returns a baseline that lists the observed cases with their new statuses, and every other case as
// `old` does. The old comments are kept, above the same cases if those are still listed.
WrittenBaseline renew_baseline(const Suites& suites, const Baseline& old, const Observations& seen);

}  // namespace clvet
