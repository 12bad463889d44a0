// The commands that read results, and the files and the status that any command ends with.
#pragma once

#include "cli/commands.hpp"
#include "report/report.hpp"
#include "runner/baseline.hpp"

namespace clvet {

Baseline baseline_of(const Suites& suites, const Arguments& arguments);

// Adds the cases that the baseline says ran, and that a run with all its records no longer has.
void add_vanished(const Baseline& baseline, ResultStore& results);

// For a command that ends with no report. An old JUnit file would stand for this run in CI.
void write_failed_junit(const Arguments& arguments, const std::exception& error);

// Those that --html and --junit ask for.
void write_reports(const std::deque<Report>& reports, const Arguments& arguments);

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on);

Exit report_results(const Suites& suites, const Arguments& arguments);
Exit compare_results(const Arguments& arguments);

}  // namespace clvet
