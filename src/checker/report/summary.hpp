// Reports and comparisons of runs, as text for a terminal.
#pragma once

#include "report/report.hpp"
#include "report/terminal.hpp"

namespace clvet {

// The device and the libraries, as a run's first lines.
std::string describe_run(const RunHeader& header);

// Numbers the findings, and gives the evidence of each one's smallest case.
std::string describe_findings(const ResultStore& results, const std::vector<Finding>& findings,
                              const Style& style);
// These give a line to each item.
std::string list_findings(const std::vector<Finding>& findings);
std::string list_losses(const std::vector<Loss>& losses);

// A table for each benchmark, with a row for each size and implementation. The records of one case
// must be adjacent; speed-ups are those of its first implementation over each of the others.
std::string format_timings(const std::vector<Record>& records);

// All that follows `describe_run`: findings, timings, skips, counts and the verdict.
std::string summarize(const Report& report, const Style& style);

// The text to send to the makers of the driver or library. `build` is the command that builds the
// reproducer.
std::string bug_report(const RunHeader& header, const Record& record, const std::string& build);
// Whether a file begins with such a report, as a comment.
bool begins_as_reproducer(std::string_view text);

struct RunComparison {
  std::string text;
  std::size_t in_common = 0;  // cases that both runs ran
  bool has_regression = false;
};

struct ComparisonRules {
  double tolerance;  // a fraction: 0.05 for 5%
  std::vector<Basis> fail_on;
  bool fail_on_lost;  // a case that ran, and is now skipped or absent, is a regression
};

// Cases are matched by their id and their implementation's label.
RunComparison compare(const Report& before, const Report& after, const ComparisonRules& rules,
                      const Style& style);

}  // namespace clvet
