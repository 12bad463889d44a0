#include "cli/reports.hpp"

#include <filesystem>

#include "record/results_file.hpp"
#include "report/compare.hpp"
#include "report/junit.hpp"
#include "report/merge.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

// Devices and pipes may be shared: nothing is kept in them.
bool are_one_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) {
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  }
  return fs::weakly_canonical(fs::absolute(a), ignored) ==
         fs::weakly_canonical(fs::absolute(b), ignored);
}

void announce(const std::string& path, const std::string& more = {}) {
  print(stderr, fmt::format("Wrote {}{}.\n", printable(path), more));
}

// A file that stands for a whole run must not be made of a part of one.
void require_whole(const std::deque<Report>& reports, bool may_be_unfinished,
                   std::string_view option) {
  for (const Report& report : reports) {
    if (report.gaps.bad_shards || (report.gaps.unfinished && !may_be_unfinished)) {
      throw UsageError(
          fmt::format("{} needs a whole run. {}", option, join(report.gaps.notes, " ")));
    }
  }
}

void write_baseline(const Suites& suites, const std::deque<Report>& reports,
                    const std::string& path) {
  require_whole(reports, true, "--write-baseline");
  // An old one lends its comments. Any other file at that path is refused, and so not destroyed.
  std::error_code ignored;
  const bool has_old = fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
  BaselineWriter writer(has_old ? Baseline(suites, path) : Baseline());
  for (const Report& report : reports) {
    writer.add(report.ledger.header());
    for (const Entry& entry : report.ledger.entries()) {
      writer.add(Record{entry.id, *entry.impl, entry.status});
    }
    for (const std::string& note : report.gaps.notes) {
      print(stderr, printable(note) + "\n");
    }
  }
  write_file(path, writer.text());
  announce(path, ": " + counted(writer.size(), "known failure"));
}

void write_merged(const std::deque<Report>& reports, const std::string& path) {
  require_whole(reports, false, "--results");
  if (reports.size() > 1) {
    throw UsageError(fmt::format("--results merges the shards of one run, and these are {} runs",
                                 reports.size()));
  }
  write_file(path, [&](std::ostream& out) { write_results(out, reports.front()); });
  announce(path);
}

}  // namespace

void require_safe_outputs(const Arguments& arguments) {
  Fields taken = {{"the baseline", arguments.baseline}};
  for (const std::string& path : arguments.results_to_report) {
    taken.emplace_back("the results in '" + path + "'", path);
  }
  for (const std::string& path : arguments.inputs) {
    taken.emplace_back("the test file '" + path + "'", path);
  }
  const Fields outputs = {{"--results", arguments.results},
                          {"--html", arguments.html},
                          {"--junit", arguments.junit},
                          {"--output", arguments.output},
                          {"--write-baseline", arguments.baseline_to_write}};
  for (const auto& [option, path] : outputs) {
    if (path.empty()) {
      continue;
    }
    for (const auto& [name, other] : taken) {
      const bool renews_baseline = option == "--write-baseline" && &other == &taken.front().second;
      if (!other.empty() && !renews_baseline && are_one_file(path, other)) {
        throw UsageError(fmt::format("{} would overwrite {}", option, name));
      }
    }
    if (option != "--results" && holds_results(path)) {
      throw UsageError(fmt::format("{} would overwrite the results in '{}'", option, path));
    }
    require_writable(path);
    taken.emplace_back("the file of " + option, path);
  }
}

Baseline baseline_of(const Suites& suites, const Arguments& arguments) {
  return arguments.baseline.empty() ? Baseline() : Baseline(suites, arguments.baseline);
}

void write_reports(const std::deque<Report>& reports, const Arguments& arguments) {
  if (!arguments.html.empty()) {
    write_file(arguments.html, render_page(reports));
    announce(arguments.html);
  }
  if (!arguments.junit.empty()) {
    write_file(arguments.junit,
               [&](std::ostream& out) { write_junit(out, reports, arguments.fail_on); });
    announce(arguments.junit);
  }
}

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on) {
  const std::deque<Entry>& entries = report.ledger.entries();
  if (report.gaps.bad_shards) {
    return Exit::bad_usage;
  }
  if (report.ledger.count(Status::error) > 0) {
    return Exit::could_not_run;
  }
  if (std::any_of(entries.begin(), entries.end(),
                  [&](const Entry& entry) { return entry.counts(fail_on); })) {
    return Exit::findings;
  }
  if (report.findings.empty()) {
    return report.is_good() ? Exit::as_expected : Exit::could_not_run;
  }
  print(stdout, "None of the findings has a basis that --fail-on counts.\n");
  return report.gaps.unfinished ? Exit::could_not_run : Exit::as_expected;
}

Exit report_results(const Suites& suites, const Arguments& arguments) {
  require_safe_outputs(arguments);
  const Baseline baseline = baseline_of(suites, arguments);
  const std::deque<Report> reports = read_reports(arguments.results_to_report, [&](Record& record) {
    if (!arguments.baseline.empty()) {
      baseline.mark(record);
    }
  });
  Exit worst = Exit::as_expected;
  // Whoever writes a baseline accepts what it lists.
  if (!arguments.baseline_to_write.empty()) {
    write_baseline(suites, reports, arguments.baseline_to_write);
  } else {
    for (const Report& report : reports) {
      print(stdout, (&report == &reports.front() ? "" : "\n") +
                        describe_run(report.ledger.header()) + summarize(report, Style(stdout)));
      worst = std::max(worst, exit_status(report, arguments.fail_on));
    }
  }
  write_reports(reports, arguments);
  if (!arguments.results.empty()) {
    write_merged(reports, arguments.results);
  }
  return worst;
}

Exit compare_results(const Arguments& arguments) {
  const Words& paths = arguments.results_to_report;
  // A baseline has no say in what changed.
  const auto forget_baseline = [](Record& record) { record.known.clear(); };
  const auto before = read_reports({paths.front()}, forget_baseline, Shards::as_given);
  const auto after = read_reports({paths.back()}, forget_baseline, Shards::as_given);
  const RunComparison comparison = compare(before.front(), after.front(), arguments.tolerance / 100,
                                           arguments.fail_on, Style(stdout));
  print(stdout, comparison.text);
  if (comparison.has_regression) {
    return Exit::findings;
  }
  if (after.front().gaps.unfinished || after.front().ledger.count(Status::error) > 0) {
    print(stdout, "The new run is incomplete, and may hide one.\n");
    return Exit::could_not_run;
  }
  if (comparison.in_common == 0 && after.front().ledger.header().shard.count == 1) {
    throw UsageError(
        "the runs have no case in common: cases are matched by id and by the label of --impl");
  }
  return Exit::as_expected;
}

}  // namespace clvet
