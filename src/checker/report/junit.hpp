#pragma once

#include <iosfwd>

#include "report/report.hpp"

namespace clvet {

// Writes a test case for each record. It fails only if the record makes the exit status 1, so a
// known failure, or one whose basis is not in `fail_on`, is written as skipped. An incomplete run
// gets one more test case, with an error.
void write_junit(std::ostream& out, const std::deque<Report>& reports,
                 const std::vector<Basis>& fail_on);

// For a command that ended with no report: one test case, with this error.
void write_junit(std::ostream& out, const std::string& error);

// Whether a file begins as these functions write it.
bool begins_as_junit(std::string_view text);

}  // namespace clvet
