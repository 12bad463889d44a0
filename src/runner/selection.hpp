#pragma once

#include <map>
#include <vector>

#include "harness/test.hpp"
#include "record/selector.hpp"

namespace clvet {

enum class Mode { check, bench };

// The selected cases of one test.
struct Selected {
  const Suite* suite;
  const Test* test;
  std::vector<CaseId> cases;
};

using Selection = std::vector<Selected>;

// The suites' cases. A test's are listed when they are first needed, and only once.
class Catalogue {
 public:
  explicit Catalogue(const Suites& suites) : suites_(suites) {}

  const std::vector<CaseId>& cases(const Test& test);

  // Throws UsageError if the selector has a word that no case has.
  void require_known(const Selector& selector, Mode mode);
  // Also if no one case matches it whole.
  void require_match(const Selector& selector, Mode mode);

 private:
  const Suites& suites_;
  std::map<const Test*, std::vector<CaseId>> cases_;
  std::map<const Test*, std::vector<Axis>> vocabularies_;
};

// Each case once, in the suites' order; no selectors select every case. Throws UsageError for a
// selector that could match nothing on any device.
Selection select_cases(const Suites& suites, const Words& selectors, Mode mode);

// The cases that fall to one shard. Groups that share a program, and the sizes of a benchmark, stay
// together. The split depends on the selection alone, and so is the same on every machine.
Selection select_shard(const Selection& whole, Shard shard, Mode mode);

// A short name for just these cases.
std::string hash_of(const Selection& selection);

}  // namespace clvet
