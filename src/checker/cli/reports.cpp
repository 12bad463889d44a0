// The commands that read results, and the files and the status that any command ends with.

#include "cli/commands.hpp"
#include "record/results_file.hpp"
#include "report/junit.hpp"
#include "report/merge.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "suites/suites.hpp"
#include "suites/user/suite.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

void announce(const std::string& path, const std::string& more = {}) {
  print(stderr, fmt::format("Wrote {}{}.\n", printable(path), more));
}

// A baseline or a merged file describes a whole run, so it must not be written from a part.
void require_whole(const std::deque<Report>& reports, bool may_be_unfinished,
                   std::string_view option) {
  for (const Report& report : reports) {
    if (report.missing.bad_shards || (report.missing.unfinished && !may_be_unfinished)) {
      throw UsageError(
          fmt::format("{} needs a whole run. {}", option, join(report.missing.notes, " ")));
    }
  }
}

void write_baseline(const Suites& suites, const std::deque<Report>& reports,
                    const std::string& path) {
  require_whole(reports, true, "--write-baseline");
  Observations seen;
  Strings notes;
  for (const Report& report : reports) {
    seen.add(report.results.header(),
             report.is_whole() && report.results.count(Status::error) == 0);
    for (const Entry& entry : report.results.entries()) {
      seen.add(Record{entry.id, *entry.impl, entry.status});
    }
    notes.insert(notes.end(), report.missing.notes.begin(), report.missing.notes.end());
  }
  if (seen.statuses.empty()) {
    throw UsageError("--write-baseline needs results with at least one case");
  }
  const FileLock lock(path);
  const WrittenBaseline written =
      renew_baseline(suites, Baseline(suites, has_content(path) ? path : ""), seen);
  write_file(path, written.text);
  notes.insert(notes.end(), written.notes.begin(), written.notes.end());
  for (const std::string& note : notes) {
    print(stderr, printable(note) + "\n");
  }
  announce(path, fmt::format(": {}, and {} that passed", counted(written.failures, "known failure"),
                             counted(written.passes, "case")));
}

void write_merged(const std::deque<Report>& reports, const std::string& path) {
  require_whole(reports, false, "--results");
  if (reports.size() > 1) {
    throw UsageError(fmt::format("--results merges the shards of one run, and these are {} runs",
                                 reports.size()));
  }
  const FileLock lock(path);
  write_file(path, [&](std::ostream& out) { write_results(out, reports.front()); });
  announce(path);
}

std::deque<Report> read_against_baseline(const Suites& suites, const Arguments& arguments) {
  try {
    const Baseline baseline(suites, arguments.baseline);
    const auto mark = [&](const RunHeader& header, Record& record) {
      // Without --baseline, a record keeps the marks from the baseline of its own run.
      if (!arguments.baseline.empty()) {
        baseline.mark(header, record);
      }
    };
    return read_reports(arguments.results_to_report,
                        {mark, [&](ResultStore& results) { add_absent_cases(baseline, results); }});
  } catch (const std::exception& error) {
    write_failed_junit(arguments, error);
    throw;
  }
}

// Results may come from test files that this command has not loaded, so their suite is made anew.
PageLayouts page_layouts() {
  Suites suites = built_in_suites();
  suites.push_back(user_suite::make({}));
  PageLayouts layouts;
  for (const Suite& suite : suites) {
    layouts[suite.name] = suite.page_layout;
  }
  return layouts;
}

}  // namespace

void add_absent_cases(const Baseline& baseline, ResultStore& results) {
  if (results.header().shard.count > 1) {
    return;
  }
  std::vector<CaseId> present;
  for (const Entry& entry : results.entries()) {
    if (entry.id.suite() == user_suite_name) {
      present.push_back(entry.id);
    }
  }
  for (const Record& record : baseline.absent_cases(results.header(), present)) {
    results.add_absent(record);
  }
}

void write_failed_junit(const Arguments& arguments, const std::exception& error) {
  try {
    if (!arguments.junit.empty()) {
      write_file(arguments.junit, [&](std::ostream& out) { write_junit(out, error.what()); });
    }
  } catch (const std::exception& second) {
    // The first error is the one that the command ends with.
    print(stderr, fmt::format("clvet: {}\n", printable(second.what())));
  }
}

void write_reports(const std::deque<Report>& reports, const Arguments& arguments) {
  if (!arguments.html.empty()) {
    write_file(arguments.html, render_page(reports, page_layouts()));
    announce(arguments.html);
  }
  if (!arguments.junit.empty()) {
    write_file(arguments.junit,
               [&](std::ostream& out) { write_junit(out, reports, arguments.fail_on); });
    announce(arguments.junit);
  }
}

Exit exit_status(const Report& report, const std::vector<Basis>& fail_on) {
  if (report.missing.bad_shards) {
    return Exit::bad_usage;
  }
  if (report.results.count(Status::error) > 0) {
    return Exit::could_not_run;
  }
  if (std::ranges::any_of(report.results.entries(),
                          [&](const Entry& entry) { return entry.fails_run(fail_on); })) {
    return Exit::findings;
  }
  if (report.findings.size() == report.uncovered) {
    return report.is_good() ? Exit::as_expected : Exit::could_not_run;
  }
  print(stdout, "None of the findings has a basis that --fail-on counts.\n");
  return report.missing.unfinished ? Exit::could_not_run : Exit::as_expected;
}

Exit report_results(const Suites& suites, const Arguments& arguments) {
  require_safe_outputs(suites, arguments);
  const std::deque<Report> reports = read_against_baseline(suites, arguments);
  Exit worst = Exit::as_expected;
  // Writing a baseline accepts the findings, so they do not affect the exit status.
  if (!arguments.baseline_to_write.empty()) {
    write_baseline(suites, reports, arguments.baseline_to_write);
  } else {
    for (const Report& report : reports) {
      print(stdout, (&report == &reports.front() ? "" : "\n") +
                        describe_run(report.results.header()) + summarize(report, Style(stdout)));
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
  const Strings& paths = arguments.results_to_report;
  // A comparison ignores what the baselines of the two runs said.
  const ReadHooks forget_baseline = {[](const RunHeader& /*header*/, Record& record) {
    record.known.clear();
    record.uncovered = false;
  }};
  const auto before = read_reports({paths.front()}, forget_baseline, Shards::as_given);
  const auto after = read_reports({paths.back()}, forget_baseline, Shards::as_given);
  const RunComparison comparison = compare(
      before.front(), after.front(),
      {arguments.tolerance / 100, arguments.fail_on, arguments.fail_on_lost}, Style(stdout));
  print(stdout, comparison.text);
  if (comparison.has_regression) {
    return Exit::findings;
  }
  if (after.front().missing.unfinished || after.front().results.count(Status::error) > 0) {
    print(stdout, "The new run is incomplete, and may hide one.\n");
    return Exit::could_not_run;
  }
  if (comparison.in_common == 0 && after.front().results.header().shard.count == 1) {
    throw UsageError(
        "the runs have no case in common that both ran: cases are matched by id and by the label "
        "of --impl");
  }
  return Exit::as_expected;
}

}  // namespace clvet
