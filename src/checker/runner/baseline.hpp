// Known failures and the cases that ran, as a text file that people read, edit and keep under
// version control. docs/ci.md gives the format.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/test.hpp"
#include "record/record.hpp"
#include "record/selector.hpp"

namespace clvet {

namespace baseline_syntax {

constexpr std::string_view name = "clvet-baseline";
constexpr std::string_view covers = "covers";
constexpr std::string_view ran = "ran";
// These two comments are clvet's own, and are written afresh each time.
constexpr std::string_view device_comment = "# Device: ";
constexpr std::string_view ran_comment =
    "# These ran, and passed unless they are listed above. It is a change if one is skipped.";

}  // namespace baseline_syntax

// The first of the cases that a merged selector stands for.
CaseId first_case(const std::string& selector);

// Expands a selector into an id for each combination of its alternatives. These are case ids only
// if the selector gives every key. The list is empty if the selector names no test, or if there
// would be more than a million ids.
std::vector<CaseId> expand_selector(const Selector& selector);

class Baseline {
 public:
  // "STATUS[,STATUS...] IMPL SELECTOR [# comment]", or "ran IMPL SELECTOR".
  struct Entry {
    std::set<Status> statuses;  // none for a `ran` line
    std::string impl;
    Selector selector;
    std::string line;        // as it was typed
    Strings comments;        // the lines above it
    std::size_t number = 0;  // shared by the entries with one implementation and selector

    bool lists_runs() const { return statuses.empty(); }
    bool is_of_test_files() const;
    // Whether it lists checks of these test files, and nothing else.
    bool is_within(const std::set<std::string>& test_files) const;
  };

  // The union of what the entries with the same number say.
  struct Listing {
    std::set<Status> statuses;
    bool ran = false;

    void add(const Listing& other);
  };

  Baseline() = default;
  // An empty path gives an empty baseline. Throws a UsageError that names the line.
  Baseline(const Suites& suites, const std::string& path);

  // Sets `record.known` and `record.uncovered`.
  void mark(const RunHeader& header, Record& record) const;

  // Returns a skip record for each case that the baseline lists as `ran` and that is not in
  // `present`, although the run checked its whole test file. A built-in case is never absent, since
  // it gets a record even on a device that cannot run it.
  std::vector<Record> absent_cases(const RunHeader& header,
                                   const std::vector<CaseId>& present) const;

  // The numbers of the entries that match.
  std::vector<std::size_t> matching(const CaseId& id, const std::string& impl) const;

  std::vector<Entry> entries;
  std::vector<Listing> listings;         // by number
  std::set<std::string> covered_suites;  // none if there is no baseline
  Strings devices;
  // The comments that belong to no entry: above the version or `covers` line, or at the end.
  Strings unattached_comments;

 private:
  void add(Entry entry);

  SelectorIndex index_;
};

// The names of the test files of which the run checks every case.
std::set<std::string> whole_test_files(const RunHeader& header);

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
