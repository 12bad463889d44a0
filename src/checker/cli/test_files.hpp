// The user's test files on the command line.
#pragma once

#include "cli/commands.hpp"
#include "runner/lanes.hpp"

namespace clvet {

// Reads the files among the selectors, adds their suite, and puts selectors of it in their place.
// Throws UsageError.
void add_test_files(Suites& suites, Arguments& arguments);

// The same suite in a worker, from its command line. Throws UsageError if a file has changed.
void add_workers_test_files(Suites& suites, const Strings& arguments);

// Lists the selected test files, with what judges each.
void add_test_files_to_header(Plan& plan);

Exit write_test_file(const Arguments& arguments);

}  // namespace clvet
