// Known failures and the cases that ran, as a text file that people read, edit and keep under
// version control. docs/ci.md gives the format.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/test.hpp"
#include "record/record.hpp"
#include "record/selector_index.hpp"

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
  };

  // The union of what the entries with the same number say.
  struct Listing {
    std::set<Status> statuses;
    bool ran = false;
  };

  Baseline() = default;
  // Throws a UsageError that names the line.
  Baseline(const Suites& suites, const std::string& path);

  // Sets `record.known` and `record.uncovered`.
  void mark(const RunHeader& header, Record& record) const;

  // Returns a skip record for each case that the baseline lists as `ran` and that is not in
  // `present`, although the run checked its whole test file. A built-in case cannot vanish, since
  // it gets a record even on a device that cannot run it.
  std::vector<Record> vanished(const RunHeader& header, const std::vector<CaseId>& present) const;

  // The numbers of the entries that match.
  std::vector<std::size_t> matching(const CaseId& id, const std::string& impl) const;
  const std::vector<Listing>& listings() const { return listings_; }

  const std::vector<Entry>& entries() const { return entries_; }
  const std::set<std::string>& covered_suites() const { return covered_suites_; }
  const Strings& devices() const { return devices_; }
  // The comments that belong to no entry: above the version or `covers` line, or at the end.
  const Strings& unattached_comments() const { return unattached_comments_; }

 private:
  void add(Entry entry);

  std::vector<Entry> entries_;
  SelectorIndex index_;
  std::vector<Listing> listings_;         // by number
  std::set<std::string> covered_suites_;  // none if there is no baseline
  Strings devices_;
  Strings unattached_comments_;
};

// The names of the test files of which the run checks every case.
std::set<std::string> whole_test_files(const RunHeader& header);

}  // namespace clvet
