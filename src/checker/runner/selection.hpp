#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "harness/test.hpp"
#include "record/selector.hpp"

namespace clvet {

// The selected cases of one test.
struct Selected {
  const Suite* suite;
  const Test* test;
  std::vector<CaseId> cases;
  bool is_named = false;  // by a selector, as against being one of a whole suite
};

using Selection = std::vector<Selected>;

// Looks up the suites' tests and cases. A test's cases are listed once, when they are first needed.
class Catalog {
 public:
  explicit Catalog(const Suites& suites, Settings settings = {});

  const std::vector<CaseId>& cases(const Test& test);
  // Adds the cases that the selector names by number, where a test has a Numbering.
  void add_numbered(const Selector& selector);
  // The tests that the selector names, without their cases.
  Selection tests_of(const Selector& selector) const;
  // The test's benchmarks that the selector matches.
  std::vector<CaseId> benchmarks(const Selected& part, const Selector& selector);

  // For a selector that stands alone, as in a baseline: whether it names benchmarks.
  Mode mode_of(const Selector& selector) const;
  Selector without_aliases(Selector selector) const;
  // Throws UsageError if the selector has a word that no case has.
  void require_known(const Selector& selector, Mode mode);
  // For a selector whose keys and values all exist, but never together in one case.
  [[noreturn]] void refuse_unmatched(const Selector& selector, Mode mode);

 private:
  // The keys that a test's ids have, and the values that each takes.
  struct Vocabulary {
    std::vector<Axis> axes;
    std::unordered_map<std::string, std::size_t> places;  // of each "key=value" on its axis
  };

  const Vocabulary& vocabulary(const Test& test, Mode mode);
  void require_known_names(const Selector& selector) const;

  const Suites& suites_;
  Settings settings_;
  std::unordered_set<std::string> added_;                 // the ids from add_numbered
  std::unordered_map<std::string, Selected> tests_;       // by "suite/test"
  std::unordered_map<std::string, std::string> aliases_;  // by "suite/alias"
  std::map<const Test*, std::vector<CaseId>> cases_;
  std::map<std::pair<const Test*, Mode>, Vocabulary> vocabularies_;
};

// Returns each matching case once, in the suites' order, or all cases if there are no selectors.
// Throws UsageError for a selector that could match nothing on any device.
Selection select_cases(const Suites& suites, const Strings& selectors, Mode mode,
                       const Settings& settings = {});

// The cases that fall to one shard. Groups that share a program, and the sizes of a benchmark, stay
// together. The split depends on the selection alone, and so is the same on every machine.
Selection select_shard(const Selection& whole, Shard shard, Mode mode);

// A hash of the ids, by which two results files show that they had the same selection.
std::string hash_of(const Selection& selection);

}  // namespace clvet
