#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

#include "cli/man_page.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

constexpr const char* selector_help =
    "Test files, or selectors such as blas/gemm,axpy/type=f32; none means every built-in case";

// The text of the options that clvet parses itself, after CLI11 has collected them.
struct RawOptions {
  Strings impls;
  Strings references;
  Strings fail_on;
  std::string seed = "1";
  std::string shard = "1/1";
};

void add_list_option(CLI::App& command, const std::string& name, Strings& values,
                     const std::string& form, const std::string& help) {
  // We split at commas ourselves: CLI11 would drop the empty item of "a,,b", and hide the typo.
  command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

void add_file_option(CLI::App& command, const std::string& name, std::string& path,
                     const std::string& help) {
  command.add_option(name, path, help)->type_name("FILE")->check([](const std::string& text) {
    return text.empty() ? "the path is empty" : "";
  });
}

void add_seconds_option(CLI::App& command, const std::string& name, double& value,
                        const std::string& help) {
  command.add_option(name, value, help)->type_name("SECONDS")->check([](const std::string& text) {
    const double seconds = std::atof(text.c_str());
    return seconds > 0 && seconds <= 1e6 ? "" : "'" + text + "' is not above 0 and up to 1e6";
  });
}

void add_reduce_option(CLI::App& command, Arguments& arguments, const std::string& help) {
  command
      .add_option_function<double>(
          "--reduce", [&](double seconds) { arguments.reduce = seconds; }, help)
      ->type_name("SECONDS")
      ->check([](const std::string& text) {
        const double seconds = std::atof(text.c_str());
        return !text.empty() && seconds >= 0 && seconds <= 1e6
                   ? ""
                   : "'" + text + "' is not from 0 to 1e6";
      });
}

void add_fail_on_option(CLI::App& command, RawOptions& raw) {
  add_list_option(command, "--fail-on", raw.fail_on, "BASIS,...",
                  "The bases that count for the exit status: spec, derived, policy (default: all)");
}

void add_verdict_options(CLI::App& command, Arguments& arguments, RawOptions& raw) {
  add_file_option(
      command, "--baseline", arguments.baseline,
      "Known failures give status 0; a change in them, or a skip of a case that ran, 1");
  add_fail_on_option(command, raw);
  add_file_option(command, "--html", arguments.html, "Write the report as one self-contained page");
  add_file_option(command, "--junit", arguments.junit,
                  "Write JUnit XML: a test case for each record");
}

void add_run_options(CLI::App& command, Arguments& arguments, RawOptions& raw) {
  const char* device_help =
      "Part of a name, gpu, cpu or P:D; else CLVET_DEVICE, the first GPU or the first device";
  command.add_option("--device", arguments.device, device_help)->type_name("DEVICE");
  add_list_option(
      command, "--impl", raw.impls, "[LABEL=]NAME[:PATH],...",
      "What is tested or timed: clvet, clblast, clblas, cblas, cublas, opencv, opencv-cpu");
  add_list_option(command, "--reference", raw.references, "NAME[:PATH]",
                  "What it is judged against: exact (the oracle; default) or one implementation");
  command.add_flag("--full", arguments.full, "The long sweep");
  command.add_option("--seed", raw.seed, "Seeds every case, with its id (default: 1)")
      ->type_name("N");
  command
      .add_option("--jobs", arguments.jobs,
                  "Workers at a time, 1 to 1024 (default: the cores, up to 16; in bench, 1)")
      ->option_text("N")
      ->check(CLI::Range(1, 1024));
  add_seconds_option(command, "--timeout", arguments.timeout,
                     "Seconds for each case (default: 120, or 1200 with --full)");
  command.add_flag("--in-process", arguments.in_process,
                   "Use no workers, for a debugger: a crash or a hang then ends the run");
}

void add_suite_options(CLI::App& command, const Suites& suites, Settings& settings) {
  for (const Suite& suite : suites) {
    for (const SuiteOption& option : suite.options) {
      const auto keep = [&](const std::string& value) {
        settings.push_back({option.name, value, suite.name, option.needs_impl});
      };
      command.add_option_function<std::string>("--" + option.name, keep, option.help)
          ->type_name(option.form);
    }
  }
}

void add_init_command(CLI::App& app, Arguments& arguments) {
  CLI::App& init = *app.add_subcommand("init", "Write a starting test file for your own kernel");
  init.add_option("source", arguments.source, "Its OpenCL C")->type_name("KERNEL.cl")->required();
  init.add_option("--kernel", arguments.kernel, "Which of the file's kernels (default: the first)")
      ->type_name("NAME");
  add_file_option(init, "-o,--output", arguments.output,
                  "Where to write it (default: KERNEL.toml); never over a file with text in it");
}

Strings list_items(const Strings& lists) {
  return lists.empty() ? Strings{} : split(join(lists, ","), ',');
}

void interpret(const RawOptions& raw, Arguments& arguments) {
  for (const std::string& text : list_items(raw.impls)) {
    arguments.impls.push_back(ImplSpec::parse(text));
  }
  const Strings references = list_items(raw.references);
  if (references.size() > 1) {
    throw UsageError(fmt::format("--reference takes exactly one reference, and was given {}: {}",
                                 references.size(), join(references, ", ")));
  }
  arguments.reference = ImplSpec::parse(references.empty() ? exact_reference : references.front());

  const Strings bases(basis_names.begin(), basis_names.end());
  for (const std::string& text : raw.fail_on.empty() ? bases : list_items(raw.fail_on)) {
    const auto found = std::ranges::find(bases, lowercase(trim(text)));
    if (found == bases.end()) {
      throw UsageError("--fail-on: " + unknown_name("basis", text, bases));
    }
    arguments.fail_on.push_back(static_cast<Basis>(found - bases.begin()));
  }
  const auto seed = parse_unsigned(raw.seed);
  if (!seed) {
    throw UsageError(fmt::format("--seed: '{}' is not a whole number below 2^64", raw.seed));
  }
  arguments.seed = *seed;
  arguments.shard = Shard::parse(raw.shard);
  if (arguments.resume && arguments.results.empty()) {
    throw UsageError("--resume needs --results, the file to go on with");
  }
}

// Names the nearest valid command or option. CLI11 would only say that a word was not expected.
void refuse_extras(CLI::App& app) {
  const Strings extras = app.remaining(true);
  Strings valid;
  if (app.get_subcommands().empty()) {
    for (const CLI::App* command : app.get_subcommands({})) {
      valid.push_back(command->get_name());
    }
    throw UsageError(extras.empty() ? "a command is needed\n" + app.help()
                                    : unknown_name("command", extras.front(), valid));
  }
  if (!extras.empty()) {
    for (const CLI::Option* option : app.get_subcommands().front()->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        valid.push_back("--" + name);
      }
    }
    throw UsageError(unknown_name("option", split(extras.front(), '=').front(), valid));
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(const Suites& suites, int count, char** words) {
  Arguments arguments = {.command_line = Strings(words, words + count)};
  if (const char* device = std::getenv("CLVET_DEVICE")) {
    arguments.device = device;
  }
  RawOptions raw;
  CLI::App app("Says whether an OpenCL device or library computes the right answer, and how fast.",
               "clvet");
  app.set_version_flag("--version", "clvet " CLVET_VERSION);
  // The build runs this to write clvet.1. The empty group hides it from the help.
  const CLI::Option* man_page_flag = app.add_flag("--man-page")->group("");
  app.allow_extras()->require_subcommand(0, 1);
  app.add_subcommand("devices", "List every device, and why an installed driver did not load");
  CLI::App* list = app.add_subcommand("list", "List case ids, one a line");
  list->add_flag("--bench", arguments.list_benchmarks, "List the cases of `bench`");
  for (CLI::App* command : {list, app.add_subcommand("check", "Is it right?"),
                            app.add_subcommand("bench", "How fast? A wrong result gets no time")}) {
    command->add_option("what", arguments.selectors, selector_help)->option_text("[WHAT...]");
    add_run_options(*command, arguments, raw);
    add_file_option(*command, "--results", arguments.results,
                    "Write JSON Lines here as the run goes");
    command->add_option("--shard", raw.shard, "Run only part K, from 1, of a run split in N")
        ->type_name("K/N");
    command->add_flag("--resume", arguments.resume,
                      "Go on with the --results file if there is one, and rerun nothing in it");
    add_verdict_options(*command, arguments, raw);
    add_suite_options(*command, suites, arguments.settings);
  }
  add_seconds_option(*app.get_subcommand("bench"), "--seconds", arguments.seconds,
                     "For timing an implementation that does not settle sooner (default: 1.5)");
  add_reduce_option(*app.get_subcommand("check"), arguments,
                    "For reducing generated kernels that fail, all together (default: 120)");
  CLI::App& tune = *app.add_subcommand(
      "tune", "Store faster parameters for libclvet, or find a test file's fastest right variant");
  tune.add_option("what", arguments.selectors,
                  "Test files, or selectors of benchmarks such as blas/gemm/type=f32")
      ->option_text("[WHAT...]");
  add_seconds_option(tune, "--budget", arguments.budget, "Seconds for the search (default: 120)");
  add_run_options(tune, arguments, raw);
  CLI::App& repro = *app.add_subcommand(
      "repro", "Write a stand-alone program that shows a failure, and a bug report");
  repro.add_option("id", arguments.selectors, "The case, or a test file for its first failure")
      ->option_text("ID")
      ->required()
      ->expected(1, 2);
  add_file_option(repro, "-o,--output", arguments.output,
                  "Where to write it (default: a new file named for the case)");
  add_reduce_option(repro, arguments, "For reducing a generated kernel (default: 600)");
  add_run_options(repro, arguments, raw);
  add_suite_options(repro, suites, arguments.settings);
  CLI::App& report = *app.add_subcommand(
      "report", "Merge results; print them, or write a page, JUnit or a baseline");
  report.add_option("files", arguments.results_to_report, "Files from --results")
      ->option_text("RESULTS...")
      ->required();
  add_file_option(report, "--write-baseline", arguments.baseline_to_write,
                  "Write their findings here as known failures, and which cases ran");
  add_file_option(report, "--results", arguments.results,
                  "Write one run's shards here as one file");
  add_verdict_options(report, arguments, raw);
  CLI::App& compare =
      *app.add_subcommand("compare", "Say what broke, what was mended, and what got slower");
  compare.add_option("files", arguments.results_to_report, "Two files from --results")
      ->option_text("OLD NEW")
      ->required()
      ->expected(2);
  compare
      .add_option("--tolerance", arguments.tolerance,
                  "By how much a time may change beyond its noise (default: 5)")
      ->type_name("PERCENT")
      ->check([](const std::string& text) {
        const double percent = std::atof(text.c_str());
        return percent >= 0 && percent <= 1000 ? "" : "'" + text + "' is not from 0 to 1000";
      });
  add_fail_on_option(compare, raw);
  compare.add_flag("--fail-on-lost", arguments.fail_on_lost,
                   "A case that ran, and is now skipped or absent, is a regression");
  add_init_command(app, arguments);
  app.footer(
      "Exit status: 0 as expected, 1 findings, 2 bad usage, 3 could not run, 130 interrupted");
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (*man_page_flag) {
    std::cout << man_page(app, names_of(suites)) << std::flush;
    return std::nullopt;
  }
  refuse_extras(app);
  arguments.command = app.get_subcommands().front()->get_name();
  interpret(raw, arguments);
  return arguments;
}

}  // namespace clvet
