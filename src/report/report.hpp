// What a run comes to: the one input of the terminal's summary, the page and the JUnit file.
#pragma once

#include "record/evidence.hpp"
#include "report/findings.hpp"
#include "report/ledger.hpp"

namespace clvet {

// What keeps a run's results from being whole.
struct Gaps {
  Words notes;
  bool bad_shards = false;  // missing, repeated, or of another run
  bool unfinished = false;
};

struct Report {
  explicit Report(Ledger records, Gaps its_gaps = {});

  Ledger ledger;
  Gaps gaps;
  // New failures by their harm, then known ones that are mended, then faults of clvet's.
  std::vector<Finding> findings;
  std::vector<Finding> known;  // those that the baseline lists

  bool is_whole() const { return !gaps.bad_shards && !gaps.unfinished; }
  bool is_good() const;
  // Less clvet's own faults.
  std::size_t finding_count() const;
  // "5 findings from 1040 failures", "No new findings", "Incomplete".
  std::string verdict() const;
  // "12 passed, 3 failed, 0 skipped; 3 as the baseline says".
  std::string totals() const;
};

// "passed", "timed out".
std::string_view past_tense(Status status);

// The command that runs this record's case again, as it ran; or gives it to `command`.
std::string rerun_command(const RunHeader& header, const Record& record,
                          const std::string& command = {});

// The commands for a finding's smallest case.
Fields commands_of(const RunHeader& header, const Record& record);

// Each library's label, version and path.
Words describe_libraries(const RunHeader& header);

}  // namespace clvet
