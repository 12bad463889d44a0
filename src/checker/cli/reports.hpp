// The commands that read results, and the files and the status that any command ends with.
#pragma once

#include "cli/commands.hpp"
#include "report/report.hpp"
#include "runner/baseline.hpp"

namespace clvet {

Baseline baseline_of(const Suites& suites, const Arguments& arguments);

// Adds the cases that the baseline says ran, but that are absent from these complete results.
void add_vanished(const Baseline& baseline, ResultStore& results);

// For a command that ends with no report. CI would otherwise take an old JUnit file for this run's.
void write_failed_junit(const Arguments& arguments, const std::exception& error);

// Writes the files that --html and --junit ask for.
void write_reports(const std::deque<Report>& reports, const Arguments& arguments);

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on);

Exit report_results(const Suites& suites, const Arguments& arguments);
Exit compare_results(const Arguments& arguments);

}  // namespace clvet
