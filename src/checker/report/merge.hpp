#pragma once

#include <functional>

#include "report/report.hpp"

namespace clvet {

// Whether shards that are absent are a gap. They are not when one shard is compared with another.
enum class Shards { all_needed, as_given };

// What a reader does to the records on their way into a report.
struct Amendments {
  std::function<void(const RunHeader&, Record&)> each_record;
  std::function<void(ResultStore&)> whole_run = {};  // only if no record of it is missing
};

// A report for each run among the results files: the shards of a run become one, and any other
// file is a run of its own. Throws UsageError.
std::deque<Report> read_reports(const Strings& paths, const Amendments& amend,
                                Shards shards = Shards::all_needed);

// The results of a report, as one file.
void write_results(std::ostream& out, const Report& report);

}  // namespace clvet
