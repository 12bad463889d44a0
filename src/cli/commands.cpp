#include "cli/commands.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "record/results_file.hpp"
#include "report/progress.hpp"
#include "report/summary.hpp"
#include "runner/baseline.hpp"
#include "runner/benchmarks.hpp"
#include "runner/checks.hpp"
#include "runner/drivers.hpp"
#include "runner/reproduce.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

Exit list_devices(const Suites& suites) {
  const Stop stop;
  const Inventory inventory = take_inventory(suites, stop);
  print(stdout, inventory.describe());
  return inventory.devices.empty() ? Exit::could_not_run : Exit::as_expected;
}

Exit list_cases(const Suites& suites, const Arguments& arguments) {
  const Mode mode = arguments.list_benchmarks ? Mode::bench : Mode::check;
  const Selection selection = select_cases(suites, arguments.selectors, mode);
  // The list does not depend on them, but a slip in them is still a slip.
  choose_lanes(suites, selection, mode, arguments.impls, arguments.reference);
  std::string text;
  for (const Selected& part : selection) {
    for (const CaseId& id : part.cases) {
      text += id.str() + "\n";
    }
  }
  print(stdout, text);
  return Exit::as_expected;
}

// Everything that can be refused is refused here, before a results file is touched.
Plan make_plan(const Suites& suites, const Arguments& arguments, Mode mode, const Stop& stop) {
  const double usual_timeout = arguments.full ? 1200 : 120;
  Plan plan = {{suites, stop, arguments.timeout > 0 ? arguments.timeout : usual_timeout,
                arguments.in_process}};
  plan.selection = select_cases(suites, arguments.selectors, mode);
  plan.lanes = choose_lanes(suites, plan.selection, mode, arguments.impls, arguments.reference);
  require_valid_settings(suites, plan.lanes, mode, arguments.settings);
  if (arguments.in_process) {
    require_one_process_safe(plan.lanes);
  }
  if (!arguments.results.empty()) {
    require_writable(arguments.results);
  }
  plan.header = {.version = CLVET_VERSION,
                 .command = arguments.command_line,
                 .mode = arguments.command,
                 .device = take_inventory(suites, stop).choose(arguments.device),
                 .seed = arguments.seed,
                 .full = arguments.full,
                 .timeout = arguments.timeout,
                 .reference = arguments.reference.str(),
                 .settings = arguments.settings};
  std::vector<ImplSpec> asked_for = arguments.impls;
  asked_for.push_back(arguments.reference);
  plan.header.libraries =
      describe_libraries(plan.workshop, plan.header.device, asked_for, plan.lanes);
  return plan;
}

Exit exit_status(const Summary& summary, const std::vector<Basis>& fail_on) {
  if (summary.count(Status::error) > 0 || summary.count(Status::skip) == summary.total()) {
    return Exit::could_not_run;
  }
  const auto& troubles = summary.troubles();
  const bool any_counts = std::any_of(troubles.begin(), troubles.end(), [&](const Record& record) {
    return !record.failure || contains(fail_on, record.failure->basis);
  });
  if (!any_counts && !troubles.empty()) {
    print(stdout, "None of the findings has a basis that --fail-on counts.\n");
  }
  return any_counts ? Exit::findings : Exit::as_expected;
}

Baseline baseline_of(const Suites& suites, const Arguments& arguments) {
  std::error_code ignored;
  if (std::filesystem::equivalent(arguments.baseline, arguments.results, ignored)) {
    throw UsageError("--results would overwrite the baseline");
  }
  return arguments.baseline.empty() ? Baseline() : Baseline(suites, arguments.baseline);
}

Exit run_cases(const Suites& suites, const Arguments& arguments, Mode mode) {
  const Baseline baseline = baseline_of(suites, arguments);
  const Stop stop;
  const Plan plan = make_plan(suites, arguments, mode, stop);
  std::optional<ResultsFile> results;
  if (!arguments.results.empty()) {
    results.emplace(arguments.results, plan.header);
  }
  print(stdout, describe_run(plan.header));

  Summary summary(plan.header);
  try {
    Progress progress(stderr, plan.record_count());
    const RecordSink sink = [&](Record record) {
      baseline.mark(record);
      if (results) {
        results->write(record);
      }
      summary.add(record);
      progress.add(record);
    };
    if (mode == Mode::check) {
      run_checks(plan, arguments.in_process ? 1 : arguments.jobs, sink);
    } else {
      run_benchmarks(plan, sink);
    }
  } catch (const Interrupted&) {
    print(stdout, summary.render(Style(stdout)) +
                      fmt::format("Interrupted after {} of {}.\n", summary.total(),
                                  counted(plan.record_count(), "case")));
    return Exit::interrupted;
  }
  print(stdout, summary.render(Style(stdout)));
  return exit_status(summary, arguments.fail_on);
}

// A name that no file has yet, so that a reproducer which the user has edited is never lost.
std::string new_file_for(const CaseId& id) {
  std::string stem = fmt::format("repro-{}-{}", id.suite(), id.test());
  for (const auto& [key, value] : id.pairs()) {
    stem.append("-").append(value);
  }
  std::string path = stem + ".c";
  for (int number = 2; std::filesystem::exists(path); ++number) {
    path = fmt::format("{}-{}.c", stem, number);
  }
  return path;
}

Exit write_reproducer(const Suites& suites, const Arguments& arguments) {
  const Stop stop;
  const Plan plan = make_plan(suites, arguments, Mode::check, stop);
  const CaseId& id = plan.selection.front().cases.front();
  if (plan.record_count() != 1) {
    throw UsageError(
        fmt::format("repro takes one case of one implementation, and this names {}, such as {}",
                    plan.record_count(), id.str()));
  }
  const std::string path = arguments.output.empty() ? new_file_for(id) : arguments.output;
  require_writable(path);
  const Reproduction found = reproduce(plan);
  write_file(path, found.source);
  print(stdout, fmt::format("{}{} {}\n{}\nWrote {}. To run it: cc {} -lOpenCL && ./a.out\n",
                            describe_run(plan.header), name_of(found.record.status), id.str(),
                            describe_evidence(found.record), printable(path),
                            printable(shell_quote(path))));
  return Exit::as_expected;
}

Exit write_baseline(const Suites& suites, const Arguments& arguments) {
  const std::string& path = arguments.baseline_to_write;
  require_writable(path);
  // An old one lends its comments. Any other file at that path is refused, and so not destroyed.
  std::error_code ignored;
  const bool has_old =
      std::filesystem::is_regular_file(path, ignored) && !std::filesystem::is_empty(path, ignored);
  BaselineWriter writer(has_old ? Baseline(suites, path) : Baseline());
  for (const std::string& results : arguments.results_to_report) {
    read_results(
        results, [&](const RunHeader& header) { writer.add(header); },
        [&](const Record& record) { writer.add(record); });
  }
  write_file(path, writer.text());
  print(stderr,
        fmt::format("Wrote {}: {}.\n", printable(path), counted(writer.size(), "known failure")));
  return Exit::as_expected;
}

Exit print_results(const Suites& suites, const Arguments& arguments) {
  const Baseline baseline = baseline_of(suites, arguments);
  Exit worst = Exit::as_expected;
  for (const std::string& path : arguments.results_to_report) {
    std::optional<Summary> summary;
    std::string heading;
    read_results(
        path,
        [&](const RunHeader& header) {
          summary.emplace(header);
          heading = describe_run(header);
        },
        [&](Record record) {
          if (!arguments.baseline.empty()) {
            baseline.mark(record);
          }
          summary->add(record);
        });
    print(stdout, heading + summary->render(Style(stdout)));
    worst = std::max(worst, exit_status(*summary, arguments.fail_on));
  }
  return worst;
}

}  // namespace

Exit run_command(const Suites& suites, const Arguments& arguments) {
  if (arguments.command == "devices") {
    return list_devices(suites);
  }
  if (arguments.command == "list") {
    return list_cases(suites, arguments);
  }
  if (arguments.command == "repro") {
    return write_reproducer(suites, arguments);
  }
  if (arguments.command == "report") {
    return (arguments.baseline_to_write.empty() ? print_results : write_baseline)(suites,
                                                                                  arguments);
  }
  return run_cases(suites, arguments, arguments.command == "check" ? Mode::check : Mode::bench);
}

}  // namespace clvet
