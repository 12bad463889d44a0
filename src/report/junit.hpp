#pragma once

#include <iosfwd>

#include "report/report.hpp"

namespace clvet {

// A test case for each record. One fails just if its record makes the exit status 1, so a known
// failure, or one whose basis is not in `fail_on`, is written as skipped.
void write_junit(std::ostream& out, const std::deque<Report>& reports,
                 const std::vector<Basis>& fail_on);

}  // namespace clvet
