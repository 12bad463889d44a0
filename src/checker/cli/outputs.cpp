#include "cli/outputs.hpp"

#include <filesystem>

#include "record/evidence.hpp"
#include "record/results_file.hpp"
#include "report/junit.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "runner/baseline.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

// Enough to tell a file's kind by, even after a baseline's opening comments.
std::string head_of(const std::string& path) {
  return read_part(path, 0, 1 << 20);
}

bool holds_baseline(const std::string& path) {
  // Its reader refuses whatever else has this word.
  return lowercase(head_of(path)).find(baseline_syntax::name) != std::string::npos;
}

struct Output {
  std::string_view option;
  std::string Arguments::*path;
  std::string_view kind;
  bool (*is_of_kind)(const std::string& path);
};

constexpr std::array<Output, 5> outputs = {{
    {"--results", &Arguments::results, "a results file", holds_results},
    {"--html", &Arguments::html, "a page",
     [](const std::string& path) { return begins_as_page(head_of(path)); }},
    {"--junit", &Arguments::junit, "a JUnit file",
     [](const std::string& path) { return begins_as_junit(head_of(path)); }},
    {"--output", &Arguments::output, "a reproducer",
     [](const std::string& path) { return begins_as_reproducer(head_of(path)); }},
    {"--write-baseline", &Arguments::baseline_to_write, "a baseline", holds_baseline},
}};

// Devices and pipes may be shared: nothing is kept in them.
bool are_one_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) {
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  }
  return fs::weakly_canonical(fs::absolute(a), ignored) ==
         fs::weakly_canonical(fs::absolute(b), ignored);
}

void add_files_of(const Test& test, Fields& inputs) {
  inputs.emplace_back(fmt::format("the test file '{}'", test.file->path), test.file->path);
  for (const std::string& path : test.files_read) {
    inputs.emplace_back(fmt::format("'{}', which '{}' reads", path, test.file->path), path);
  }
}

// What each is, and its path. The baseline is not among them, since it may be renewed in place.
// Drivers, the system's libraries and tuning files are safe by being of no output's kind.
Fields inputs_of(const Suites& suites, const Arguments& arguments) {
  Fields inputs;
  const auto add = [&](std::string_view what, const std::string& path) {
    inputs.emplace_back(fmt::format("{} '{}'", what, path), path);
  };
  for (const std::string& path : arguments.results_to_report) {
    add("the results in", path);
  }
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      if (test.file) {
        add_files_of(test, inputs);
      }
    }
    for (const SuiteOption& option : suite.options) {
      const Setting* setting = find_named(arguments.settings, option.name);
      if (setting != nullptr && option.form.starts_with("FILE")) {
        add(fmt::format("the --{} file", option.name), setting->value);
      }
    }
  }
  for (const ImplSpec& spec : arguments.impls) {
    add("the library", spec.path);
  }
  add("the library", arguments.reference.path);
  return inputs;
}

void require_own_kind(const Output& output, const std::string& path) {
  if (has_content(path) && !output.is_of_kind(path)) {
    throw UsageError(
        holds_results(path)
            ? fmt::format("{} would overwrite the results in '{}'", output.option, path)
            : fmt::format("{} would overwrite '{}', which is not {} of clvet's; remove it, or name "
                          "another file",
                          output.option, path, output.kind));
  }
}

}  // namespace

bool has_content(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
}

void require_safe_outputs(const Suites& suites, const Arguments& arguments) {
  Fields taken = inputs_of(suites, arguments);
  for (const Output& output : outputs) {
    const std::string& path = arguments.*output.path;
    if (path.empty()) {
      continue;
    }
    const auto require_other = [&](const std::string& name, const std::string& other) {
      if (!other.empty() && are_one_file(path, other)) {
        throw UsageError(fmt::format("{} would overwrite {}", output.option, name));
      }
    };
    for (const auto& [name, other] : taken) {
      require_other(name, other);
    }
    if (output.path != &Arguments::baseline_to_write) {
      require_other("the baseline", arguments.baseline);
    }
    // A file to resume is read first, and its reader says better what is wrong with it.
    if (output.path != &Arguments::results || !arguments.resume) {
      require_own_kind(output, path);
    }
    require_writable(path);
    if (std::error_code ignored; fs::exists(path, ignored)) {
      const FileLock is_free(path);
    }
    taken.emplace_back(fmt::format("the file of {}", output.option), path);
  }
}

}  // namespace clvet
