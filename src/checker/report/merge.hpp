#pragma once

#include <functional>

#include "report/report.hpp"

namespace clvet {

// Whether a missing shard makes a run incomplete. It does not when two shards are compared.
enum class Shards { all_needed, as_given };

// Lets the caller change the records as they are read, before findings are made from them.
struct ReadHooks {
  std::function<void(const RunHeader&, Record&)> each_record;
  std::function<void(ResultStore&)> whole_run = {};  // only if no record of it is missing
};

// A report for each run among the results files: the shards of a run become one, and any other
// file is a run of its own. Throws UsageError.
std::deque<Report> read_reports(const Strings& paths, const ReadHooks& hooks,
                                Shards shards = Shards::all_needed);

// The results of a report, as one file.
void write_results(std::ostream& out, const Report& report);

}  // namespace clvet
