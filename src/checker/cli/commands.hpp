// The commands, and the steps that several of them share.
#pragma once

#include "cli/arguments.hpp"
#include "platform/stop.hpp"
#include "report/report.hpp"
#include "runner/baseline.hpp"
#include "runner/lanes.hpp"

namespace clvet {

enum class Exit {
  as_expected = 0,
  findings = 1,
  bad_usage = 2,
  could_not_run = 3,
  interrupted = interrupted_status,
};

Exit run_command(const Suites& suites, const Arguments& arguments);
Exit report_results(const Suites& suites, const Arguments& arguments);
Exit compare_results(const Arguments& arguments);
Exit write_test_file(const Suites& suites, const Arguments& arguments);
// `capture`, and `check -- PROGRAM`. The first gives the program's own status.
Exit capture_program(const Arguments& arguments);
Exit check_program(Suites suites, Arguments arguments);

// What the captures that these test files are from could not keep.
Strings omissions_beside(const std::vector<TestFileInfo>& files);

// Reads the test files among the selectors, adds their suite, and replaces their paths with
// selectors of that suite. Throws UsageError.
void add_test_files(Suites& suites, Arguments& arguments);

// Makes that suite in a worker, from its arguments. Throws UsageError if a file has changed.
void add_workers_test_files(Suites& suites, const Strings& arguments);

// Lists the selected test files, with what judges each.
void add_test_files_to_header(Plan& plan);

// Whether writing there would destroy something. It would not if there is no file, or an empty
// one, a device or a pipe.
bool has_content(const std::string& path);

// Throws UsageError for an output that cannot be written, that another run is writing, or that
// would replace an input, another output or a file of another kind.
void require_safe_outputs(const Suites& suites, const Arguments& arguments);

// Adds the cases that the baseline says ran, but that are absent from these complete results.
void add_absent_cases(const Baseline& baseline, ResultStore& results);

// For a command that ends with no report. CI would otherwise take an old JUnit file for this run's.
void write_failed_junit(const Arguments& arguments, const std::exception& error);

// Writes the files that --html and --junit ask for.
void write_reports(const std::deque<Report>& reports, const Arguments& arguments);

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on);

}  // namespace clvet
