// Decides which files a command may write.

#include <filesystem>

#include "cli/commands.hpp"
#include "record/results_file.hpp"
#include "report/junit.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

// If a file has this word but is not a baseline, the baseline's reader refuses it later.
bool begins_as_baseline(std::string_view text) {
  return lowercase(text).find(baseline_syntax::name) != std::string::npos;
}

struct Output {
  std::string_view option;
  std::string Arguments::*path;
  std::string_view kind;
  bool (*is_of_kind)(std::string_view first_bytes);
};

constexpr std::array<Output, 5> outputs = {{
    {"--results", &Arguments::results, "a results file", begins_as_results},
    {"--html", &Arguments::html, "a page", begins_as_page},
    {"--junit", &Arguments::junit, "a JUnit file", begins_as_junit},
    {"--output", &Arguments::output, "a reproducer", begins_as_reproducer},
    {"--write-baseline", &Arguments::baseline_to_write, "a baseline", begins_as_baseline},
}};

// Two outputs may share a device or a pipe, since it has no content to overwrite.
bool are_one_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) {
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  }
  return fs::weakly_canonical(fs::absolute(a), ignored) ==
         fs::weakly_canonical(fs::absolute(b), ignored);
}

// A description and the path of each input. The baseline is left out, since it may be renewed in
// place. So are drivers, system libraries and tuning files, which `require_own_kind` protects.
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
        add("the test file", test.file->path);
        for (const std::string& path : test.files_read) {
          inputs.emplace_back(fmt::format("'{}', which '{}' reads", path, test.file->path), path);
        }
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
  // This much is enough to tell a file's kind, even after a baseline's opening comments.
  const std::string head = has_content(path) ? read_part(path, 0, 1 << 20) : "";
  if (has_content(path) && !output.is_of_kind(head)) {
    throw UsageError(
        begins_as_results(head)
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
    Fields others = taken;
    if (output.path != &Arguments::baseline_to_write) {
      others.emplace_back("the baseline", arguments.baseline);
    }
    for (const auto& [name, other] : others) {
      if (!other.empty() && are_one_file(path, other)) {
        throw UsageError(fmt::format("{} would overwrite {}", output.option, name));
      }
    }
    // A file to resume is read first, and the reader gives a more exact error than this would.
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
