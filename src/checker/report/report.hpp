// The conclusions from a run: the input of the terminal's summary, the page and the JUnit file.
#pragma once

#include "record/evidence.hpp"
#include "report/findings.hpp"
#include "report/result_store.hpp"

namespace clvet {

// The ways in which a run's results are incomplete.
struct MissingData {
  Strings notes;
  bool bad_shards = false;  // a shard is missing or repeated
  bool unfinished = false;
};

struct Report {
  explicit Report(ResultStore records, MissingData what_is_missing = {});

  ResultStore results;
  MissingData missing;
  // New failures by severity, then known failures that now pass, then clvet's own errors. Last come
  // findings in suites that the baseline does not cover, which do not affect the exit status.
  std::vector<Finding> findings;
  std::vector<Finding> known;  // those that the baseline lists
  std::size_t uncovered = 0;   // how many of `findings` are in suites not covered
  std::vector<Loss> losses;

  bool is_whole() const { return !missing.bad_shards && !missing.unfinished; }
  bool is_good() const {
    return findings.size() == uncovered && losses.empty() && is_whole() && has_checked();
  }
  // Whether any case ran. True for any shard, since the cases that can run may be in the others.
  bool has_checked() const;
  // Leaves out clvet's own errors, and findings in suites that the baseline does not cover.
  std::size_t finding_count() const;
  // "5 findings from 1040 failures", "No new findings", "Incomplete".
  std::string verdict() const;
  // "12 passed, 3 failed, 0 skipped; 3 as the baseline says".
  std::string totals() const;
  // Says which findings the baseline does not cover, and how to adopt them. There must be some.
  std::string adoption_note() const;
};

// "passed", "timed out".
std::string_view past_tense(Status status);

// The command line that runs this record's case again with the same options. A `command`, such as
// "repro", replaces the run's own check or bench.
std::string rerun_command(const RunHeader& header, const Record& record,
                          std::string_view command = {});

// The commands for a finding's smallest case.
Fields commands_of(const RunHeader& header, const Record& record);

// "clvet in blas: path cpu, tuning built-in", for each implementation that says what ran.
Strings describe_configurations(const ResultStore& results);
// Each of the implementations' warnings once, after its label.
Strings warnings_of(const ResultStore& results);

// Each library's label, version and path.
Strings describe_libraries(const RunHeader& header);

}  // namespace clvet
