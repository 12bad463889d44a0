#include "cli/commands.hpp"

#include <filesystem>
#include <map>

#include "record/protocol.hpp"
#include "record/results_file.hpp"
#include "report/progress.hpp"
#include "report/summary.hpp"
#include "runner/benchmarks.hpp"
#include "runner/case_runner.hpp"
#include "runner/checks.hpp"
#include "runner/drivers.hpp"
#include "runner/reduction.hpp"
#include "runner/reproduce.hpp"
#include "runner/tuning.hpp"
#include "text/format.hpp"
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
  const Selection selection = select_cases(suites, arguments.selectors, mode, arguments.settings);
  // The list does not depend on --impl or --reference, but a mistake in them is still reported.
  choose_lanes(suites, selection, mode, arguments.impls, arguments.reference);
  std::string text;
  for (const Selected& part : select_shard(selection, arguments.shard, mode)) {
    for (const CaseId& id : part.cases) {
      text += id.str() + "\n";
    }
  }
  print(stdout, text);
  return Exit::as_expected;
}

// A header is one line, and with thousands of ids it would be too long to read back.
Strings shortened_command(Strings command) {
  constexpr std::size_t most_bytes = 1 << 18;
  std::size_t bytes = 0;
  for (std::size_t i = 1; i < command.size(); ++i) {
    bytes += command[i].size() + 1;
    if (bytes > most_bytes) {
      command[i] = fmt::format("... and {} more", command.size() - i);
      command.resize(i + 1);
    }
  }
  return command;
}

// Unless the user names another, a captured launch runs on its own device if that is here.
DeviceInfo choose_device(const Inventory& inventory, const std::string& choice,
                         const Selection& selection) {
  for (const Selected& part : choice.empty() ? selection : Selection()) {
    for (const DeviceInfo& device : inventory.devices) {
      if (part.test->file && part.test->file->launch > 0 &&
          part.test->file->captured_on == trim(device.name)) {
        return device;
      }
    }
  }
  return inventory.choose(choice);
}

// All mistakes in the command are found here, before a results file is changed.
Plan make_plan(const Suites& suites, const Arguments& arguments, Mode mode, const Stop& stop) {
  const double usual_timeout = arguments.full ? 1200 : 120;
  Plan plan = {{suites, stop, arguments.timeout > 0 ? arguments.timeout : usual_timeout,
                arguments.in_process}};
  plan.selection = select_cases(suites, arguments.selectors, mode, arguments.settings);
  plan.lanes = choose_lanes(suites, plan.selection, mode, arguments.impls, arguments.reference);
  require_valid_settings(suites, plan.lanes, mode, arguments.settings);
  if (arguments.in_process) {
    require_one_process_safe(plan.lanes);
  }
  const Inventory inventory = take_inventory(suites, stop);
  plan.header = {.version = CLVET_VERSION,
                 .command = shortened_command(arguments.command_line),
                 .mode = arguments.command,
                 .device = choose_device(inventory, arguments.device, plan.selection),
                 .seed = arguments.seed,
                 .full = arguments.full,
                 .timeout = arguments.timeout,
                 .reference = arguments.reference.str(),
                 .settings = arguments.settings,
                 .shard = arguments.shard,
                 .selection = hash_of(plan.selection),
                 .all_suites = arguments.selectors.empty()};
  choose_reference_devices(plan, inventory);
  validate_tests(plan, mode);
  add_test_files_to_header(plan);
  if (arguments.shard.count > 1) {
    plan.selection = select_shard(plan.selection, arguments.shard, mode);
  }
  plan.header.records = plan.record_count();
  std::vector<ImplSpec> asked_for = arguments.impls;
  asked_for.push_back(arguments.reference);
  plan.header.libraries =
      describe_libraries(plan.worker_config, plan.header.device, asked_for, plan.lanes);
  return plan;
}

// Reads the records of the interrupted run that is being resumed, and returns their size in bytes.
std::size_t take_finished(const std::string& path, const Baseline& baseline, Plan& plan,
                          ResultStore& results) {
  const std::size_t intact = intact_size(path);
  const auto require_same_run = [&](const RunHeader& header) {
    Strings found = differences(header, plan.header);
    if (header.shard != plan.header.shard) {
      found.push_back(
          fmt::format("another shard ({}, not {})", header.shard.str(), plan.header.shard.str()));
    }
    if (!found.empty()) {
      throw UsageError("cannot resume a run with " + join(found, " and "));
    }
  };
  const auto take = [&](Record record) {
    if (!plan.finished.emplace(record.impl, record.id.str()).second) {
      throw UsageError("it is a second record of " + record.id.str());
    }
    baseline.mark(plan.header, record);
    results.add(record);
  };
  if (intact > 0) {
    read_results(path, require_same_run, take, intact);
    print(stderr, fmt::format("Resuming after {} of {}.\n", plan.finished.size(),
                              counted(plan.record_count(), "case")));
  }
  return intact;
}

void check_and_reduce(const Plan& plan, const Arguments& arguments, const Baseline& baseline,
                      Progress& progress, const RecordSink& store) {
  constexpr double usual_seconds = 120;
  const std::size_t jobs = arguments.in_process ? 1 : arguments.jobs;
  // A step of a reduction may crash, which only a worker survives.
  const double seconds = arguments.reduce.value_or(arguments.in_process ? 0 : usual_seconds);
  ReductionQueue reductions(plan, seconds, store);
  try {
    run_checks(plan, jobs, [&](Record record) {
      baseline.mark(plan.header, record);
      progress.add(record);
      reductions.add(std::move(record));
    });
    if (reductions.size() > 0) {
      progress.announce(fmt::format("reducing {} for up to {:g} s",
                                    counted(reductions.size(), "kernel"), seconds));
    }
    reductions.finish(jobs);
  } catch (const Interrupted&) {
    reductions.flush();
    throw;
  }
}

Report run_cases(const Suites& suites, const Arguments& arguments, const Stop& stop) {
  const Mode mode = arguments.command == "check" ? Mode::check : Mode::bench;
  const Baseline baseline(suites, arguments.baseline);
  Plan plan = make_plan(suites, arguments, mode, stop);
  ResultStore results(plan.header);
  std::optional<ResultsFile> file;
  if (!arguments.results.empty()) {
    file.emplace(arguments.results);
    const std::size_t intact =
        arguments.resume ? take_finished(arguments.results, baseline, plan, results) : 0;
    intact > 0 ? file->resume(intact) : file->start(plan.header);
  }
  print(stdout, describe_run(plan.header));

  MissingData missing = {omissions_beside(plan.header.test_files)};
  try {
    Progress progress(stderr,
                      plan.record_count() - std::min(plan.record_count(), plan.finished.size()));
    plan.worker_config.on_progress = std::bind_front(&Progress::advance, &progress);
    const RecordSink store = [&](const Record& record) {
      if (file) {
        file->write_line(json_line(record));
      }
      results.add(record);
    };
    const RecordSink sink = [&](Record record) {
      baseline.mark(plan.header, record);
      store(record);
      progress.add(record);
    };
    if (mode == Mode::check) {
      check_and_reduce(plan, arguments, baseline, progress, store);
    } else {
      const bool is_serial = arguments.in_process || !plan.reference_devices.empty();
      run_benchmarks(plan, is_serial ? 1 : arguments.jobs, arguments.seconds, sink);
    }
    add_absent_cases(baseline, results);
  } catch (const Interrupted&) {
    missing.unfinished = true;
    missing.notes = {fmt::format("Interrupted after {} of {}.{}", results.entries().size(),
                                 counted(plan.record_count(), "case"),
                                 file ? " Add --resume to go on." : "")};
  }
  return Report(std::move(results), missing);
}

Exit check_or_bench(const Suites& suites, const Arguments& arguments) {
  require_safe_outputs(suites, arguments);
  const Stop stop;
  std::deque<Report> reports;
  try {
    reports.push_back(run_cases(suites, arguments, stop));
  } catch (const UsageError&) {
    // A command that is refused changes no file.
    throw;
  } catch (const std::exception& error) {
    write_failed_junit(arguments, error);
    throw;
  }
  const Report& report = reports.front();
  print(stdout, summarize(report, Style(stdout)));
  write_reports(reports, arguments);
  return report.missing.unfinished ? Exit::interrupted : exit_status(report, arguments.fail_on);
}

void require_variants(const Selection& selection) {
  for (const Selected& part : selection) {
    if (!part.test->file) {
      throw UsageError("tune takes either test files or built-in benchmarks, and not both at once");
    }
    if (part.test->benchmark->variants.empty()) {
      throw UsageError(fmt::format("{} has no [variants], which are the axes that tune searches",
                                   part.test->file->path));
    }
  }
}

Exit tune(const Suites& suites, Arguments arguments) {
  const ImplSpec own = ImplSpec::parse("clvet");
  if ((!arguments.impls.empty() && arguments.impls != std::vector{own}) ||
      arguments.reference.name != exact_reference) {
    throw UsageError("tune takes no other --impl than clvet, and no other --reference than exact");
  }
  if (arguments.in_process) {
    throw UsageError("tune needs its workers to survive a crash, so it takes no --in-process");
  }
  arguments.impls = {own};
  if (arguments.selectors.empty()) {
    arguments.selectors = {"blas/gemm,gemv,dot,axpy/type=f32"};
  }
  const Stop stop;
  Plan plan = make_plan(suites, arguments, Mode::bench, stop);
  if (!arguments.inputs.empty()) {
    require_variants(plan.selection);
  }
  Suites at_tuning_sizes = suites;
  for (Suite& suite : at_tuning_sizes) {
    for (Test& test : suite.tests) {
      if (auto& benchmark = test.benchmark; benchmark && !benchmark->tuning_ladders[0].empty()) {
        benchmark->ladder = benchmark->tuning_ladders[plan.header.device.type == "cpu" ? 1 : 0];
      } else if (benchmark && benchmark->checks_of) {
        // As ordinary axes, all the variants are selected, and not just the first.
        std::ranges::copy(benchmark->variants, std::back_inserter(benchmark->axes));
        benchmark->variants.clear();
      }
    }
  }
  plan.selection = select_cases(at_tuning_sizes, arguments.selectors, Mode::bench);
  print(stdout, describe_run(plan.header));
  const auto say_on = [](std::FILE* stream) {
    return [stream](const std::string& line) { print(stream, printable(line) + "\n"); };
  };
  const TuningOutcome outcome = (arguments.inputs.empty() ? tune_kernels : tune_variants)(
      plan,
      {arguments.budget, arguments.jobs, arguments.timeout > 0, say_on(stderr), say_on(stdout)});
  if (outcome.has_findings) {
    return Exit::findings;
  }
  return outcome.kernels > 0 ? Exit::as_expected : Exit::could_not_run;
}

// A name that no file has yet, so that a reproducer which the user has edited is never lost.
std::string new_file_for(const CaseId& id, const std::string& extension) {
  std::string stem = fmt::format("repro-{}-{}", id.suite(), id.test());
  for (const auto& [key, value] : id.pairs()) {
    stem.append("-").append(value);
  }
  std::string path = stem + extension;
  for (int number = 2; std::filesystem::exists(path); ++number) {
    path = fmt::format("{}-{}{}", stem, number, extension);
  }
  return path;
}

// A line that ends in a backslash, or its trigraph, would continue the comment, so it gets a dot.
std::string as_comment(const std::string& text) {
  std::string comment;
  for (const std::string& line : split(printable(text), '\n')) {
    const bool would_go_on = trim(line).ends_with('\\') || trim(line).ends_with("?\?/");
    comment += fmt::format("//{}{}{}\n", line.empty() ? "" : " ", line, would_go_on ? " ." : "");
  }
  return comment;
}

Exit write_reproducer(const Suites& suites, const Arguments& arguments) {
  require_safe_outputs(suites, arguments);
  const Stop stop;
  Plan plan = make_plan(suites, arguments, Mode::check, stop);
  if (plan.selection.size() == 1 && plan.selection.front().test->file && plan.record_count() > 1) {
    narrow_to_a_finding(plan);
  }
  const CaseId& id = plan.selection.front().cases.front();
  if (plan.record_count() != 1) {
    throw UsageError(
        fmt::format("repro takes one case of one implementation, and this names {}, such as {}",
                    plan.record_count(), id.str()));
  }
  const Reproduction found = reproduce(plan, arguments.reduce.value_or(600));
  const Recipe& recipe = found.recipe;
  const std::string path =
      arguments.output.empty() ? new_file_for(id, recipe.extension) : arguments.output;
  const std::string text = bug_report(
      plan.header, found.record,
      fmt::format("{} {} {} && ./a.out", recipe.compiler, shell_quote(path), recipe.flags));
  write_file(path, as_comment(text) + found.source);
  print(stdout, fmt::format("{}\nWrote {}, which begins with this text for a bug report.\n", text,
                            printable(path)));
  return Exit::as_expected;
}

}  // namespace

Exit run_command(const Suites& suites, const Arguments& arguments) {
  const std::map<std::string, std::function<Exit()>> commands = {
      {"devices", [&] { return list_devices(suites); }},
      {"list", [&] { return list_cases(suites, arguments); }},
      {"check",
       [&] {
         return arguments.program.empty() ? check_or_bench(suites, arguments)
                                          : check_program(suites, arguments);
       }},
      {"capture", [&] { return capture_program(arguments); }},
      {"bench", [&] { return check_or_bench(suites, arguments); }},
      {"tune", [&] { return tune(suites, arguments); }},
      {"repro", [&] { return write_reproducer(suites, arguments); }},
      {"report", [&] { return report_results(suites, arguments); }},
      {"compare", [&] { return compare_results(arguments); }},
      {"init", [&] { return write_test_file(suites, arguments); }}};
  return commands.at(arguments.command)();
}

}  // namespace clvet
