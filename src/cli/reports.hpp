// The commands that read results, and the files and the status that any command ends with.
#pragma once

#include "cli/commands.hpp"
#include "report/report.hpp"
#include "runner/baseline.hpp"

namespace clvet {

// Throws UsageError for an output that cannot be written, or that would destroy an input, another
// output or somebody's results.
void require_safe_outputs(const Arguments& arguments);

Baseline baseline_of(const Suites& suites, const Arguments& arguments);

// Those that --html and --junit ask for.
void write_reports(const std::deque<Report>& reports, const Arguments& arguments);

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on);

Exit report_results(const Suites& suites, const Arguments& arguments);
Exit compare_results(const Arguments& arguments);

}  // namespace clvet
