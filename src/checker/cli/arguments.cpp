#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

#include "cli/man_page.hpp"
#include "suites/user/suite.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

constexpr const char* selector_help =
    "Test files, folders of them, or selectors such as blas/gemm/type=f32; none means all suites";

// The text of the options that clvet parses itself, after CLI11 has collected them.
struct RawOptions {
  Strings impls;
  Strings references;
  Strings fail_on;
  std::string seed = "1";
  std::string shard = "1/1";
  Strings kernels;
  std::string launches;
  std::string limit;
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

void add_test_file_option(CLI::App& command, Settings& settings, const std::string& name,
                          const std::string& form, const std::string& help) {
  const auto keep = [&settings, name](const std::string& value) {
    settings.push_back({name, value, std::string(user_suite_name)});
  };
  command.add_option_function<std::string>("--" + name, keep, help)
      ->type_name(form)
      ->check([](const std::string& text) { return trim(text).empty() ? "it is empty" : ""; });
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
  add_test_file_option(command, arguments.settings, user_suite::against_setting, "DEVICE",
                       "For test files: the same launch on this device is the reference");
  if (command.get_name() != "bench" && command.get_name() != "tune") {
    add_test_file_option(command, arguments.settings, user_suite::save_setting, "FOLDER",
                         "For test files: write each case's inputs and outputs there as .npy");
  }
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
  init.add_option("source", arguments.sources, "Its OpenCL C; several files make one program")
      ->option_text("KERNEL.cl...")
      ->required();
  add_list_option(init, "-D", arguments.macros, "NAME[=VALUE]", "Define a macro, as the host does");
  add_list_option(init, "-I", arguments.include_folders, "FOLDER", "Look for headers there too");
  init.add_option("--options", arguments.build_options, "The host's build options, as one text")
      ->type_name("TEXT");
  init.add_option("--device", arguments.device,
                  "Whose compiler is asked, named as for check; none asks no compiler")
      ->type_name("DEVICE");
  init.add_option("--kernel", arguments.kernel, "Which of the file's kernels (default: the first)")
      ->type_name("NAME");
  add_file_option(init, "-o,--output", arguments.output,
                  "Where to write it (default: KERNEL.toml); never over a file with text in it");
}

constexpr const char* capture_group = "Options for -- PROGRAM";

void add_capture_options(CLI::App& command, Arguments& arguments, RawOptions& raw) {
  capture::Limits& limits = arguments.capture_limits;
  const auto add = [&](const std::string& name, auto& value, const std::string& form,
                       const std::string& help) {
    return command.add_option(name, value, help)
        ->option_text(form)
        ->group(capture_group)
        ->allow_extra_args(false);
  };
  add("-o,--output", arguments.capture_folder, "FOLDER",
      "A new or empty folder for the test files. They hold the program's data");
  add("--kernel", raw.kernels, "NAME,...", "Keep only these kernels; * and ? match as in a shell");
  add("--launches", raw.launches, "FIRST-LAST",
      "Keep only these launches, counted from 1; either end may be left out");
  add("--keep", limits.per_shape, "N",
      "Keep the first N launches of each kernel and shape (default: 3)")
      ->check(CLI::Range(1, 1'000'000));
  add("--shapes", limits.shapes, "N", "Keep the first N shapes of each kernel (default: 32)")
      ->check(CLI::Range(1, 1'000'000));
  add("--limit", raw.limit, "BYTES", "Write no more than this, as in 500M (default: 1G)");
}

// "4096", "500M", "2GiB".
std::uint64_t parse_bytes(const std::string& text) {
  const std::string lower = lowercase(trim(text));
  const std::size_t digits = std::min(lower.find_first_not_of("0123456789"), lower.size());
  const std::uint64_t count = parse_unsigned(lower.substr(0, digits)).value_or(0);
  const std::string_view unit = trim(std::string_view(lower).substr(digits));
  int shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (contains(Strings{prefix, prefix + "b", prefix + "ib"}, unit) && count > 0 &&
        count <= UINT64_MAX >> shift) {
      return count << shift;
    }
    shift += 10;
  }
  throw UsageError(
      fmt::format("--limit: '{}' is not a number of bytes, as in 4096, 500M or 2G", text));
}

void interpret_capture_options(const RawOptions& raw, capture::Limits& limits) {
  if (!raw.launches.empty()) {
    const Strings ends = split(raw.launches, '-');
    const auto end = [](const std::string& text, std::uint64_t otherwise) {
      return trim(text).empty() ? otherwise : parse_unsigned(trim(text)).value_or(0);
    };
    limits.first_launch = end(ends.front(), 1);
    limits.last_launch = end(ends.back(), UINT64_MAX);
    if (ends.size() > 2 || limits.first_launch == 0 || limits.first_launch > limits.last_launch) {
      throw UsageError(
          fmt::format("--launches: '{}' is not a range from 1, as in 100-200", raw.launches));
    }
  }
  limits.bytes = raw.limit.empty() ? limits.bytes : parse_bytes(raw.limit);
  const std::string kernels = raw.kernels.empty() ? "*" : join(raw.kernels, ",");
  if (kernels.size() >= limits.kernels.size()) {
    throw UsageError("--kernel: the names have more than 4095 characters; use patterns");
  }
  std::ranges::remove_copy(kernels, limits.kernels.begin(), ' ');
}

// Returns the words after "--", for the commands that take a program.
Strings program_in(const Strings& words) {
  const auto dashes = std::ranges::find(words, "--");
  return words.end() - dashes > 1 && (words[1] == "check" || words[1] == "capture")
             ? Strings(dashes + 1, words.end())
             : Strings();
}

void require_program_if_needed(const CLI::App& command, const Arguments& arguments) {
  if (arguments.command == "capture" &&
      (arguments.program.empty() || arguments.capture_folder.empty())) {
    throw UsageError(
        "capture needs a folder and a program: clvet capture -o FOLDER -- PROGRAM [ARG...]");
  }
  if (!arguments.program.empty() && !arguments.selectors.empty()) {
    throw UsageError(
        fmt::format("'{}' cannot stand beside -- PROGRAM; --kernel chooses among its launches",
                    arguments.selectors.front()));
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group() == capture_group && *option && arguments.program.empty()) {
      throw UsageError(option->get_name() + " applies only to -- PROGRAM");
    }
  }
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
  arguments.program = program_in(arguments.command_line);
  count -= arguments.program.empty() ? 0 : static_cast<int>(arguments.program.size()) + 1;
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
  for (CLI::App* command :
       {list,
        app.add_subcommand("check",
                           "Is it right? With -- PROGRAM [ARG...], it checks each launch of that"),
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
  add_capture_options(*app.get_subcommand("check"), arguments, raw);
  add_capture_options(
      *app.add_subcommand(
          "capture", "Run -- PROGRAM [ARG...], and write a test file for each distinct launch"),
      arguments, raw);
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
  if (!app.get_subcommands().empty()) {
    arguments.command = app.get_subcommands().front()->get_name();
    require_program_if_needed(*app.get_subcommands().front(), arguments);
  }
  refuse_extras(app);
  interpret(raw, arguments);
  interpret_capture_options(raw, arguments.capture_limits);
  return arguments;
}

}  // namespace clvet
