// Handles the user's test files on the command line.

#include <filesystem>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "init/compiler_report.hpp"
#include "platform/system.hpp"
#include "record/selector.hpp"
#include "suites/user/suite.hpp"
#include "suites/user/test_file.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = user_suite::test_file_extension;

// "FILE.toml" or "FILE.toml/key=value/...".
struct Mention {
  std::string path;
  std::string keys;
};

std::optional<Mention> mention_in(const std::string& word) {
  const std::string lower = lowercase(word) + "/";
  const std::string ending = std::string(extension) + "/";
  for (std::size_t at = lower.find(ending); at != std::string::npos;
       at = lower.find(ending, at + 1)) {
    const std::size_t end = at + extension.size();
    if (std::error_code ignored;
        end == word.size() || !fs::is_directory(word.substr(0, end), ignored)) {
      return {{word.substr(0, end), word.substr(end)}};
    }
  }
  if (lower.ends_with(".cl/")) {
    throw UsageError(fmt::format("'{}' is a kernel; `clvet init {}` writes a test file for it",
                                 word, shell_quote(word)));
  }
  return std::nullopt;
}

// "FOLDER" or "FOLDER/key=value/...". The name of a suite is never taken for a folder.
std::optional<Mention> folder_in(const std::string& word, const Suites& suites) {
  const std::string first = lowercase(trim(word.substr(0, word.find_first_of("/,"))));
  if (first == user_suite_name || find_named(suites, first) != nullptr) {
    return std::nullopt;
  }
  for (std::size_t end = word.size(); end > 0 && end <= word.size();
       end = word.rfind('/', end - 1)) {
    if (std::error_code ignored; fs::is_directory(word.substr(0, end), ignored)) {
      return {{word.substr(0, end), word.substr(end)}};
    }
    if (!contains(split(word.substr(0, end), '/').back(), '=')) {
      break;
    }
  }
  return std::nullopt;
}

// In the order of their names, and without those of its own folders.
Strings test_files_in(const std::string& folder) {
  Strings paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (lowercase(name).ends_with(extension) && !name.starts_with('.') && !entry.is_directory() &&
        user_suite::is_test_file(entry.path())) {
      paths.push_back(entry.path());
    }
  }
  if (paths.empty()) {
    throw UsageError(fmt::format(
        "the folder '{}' has no test file; the folders within it are not searched", folder));
  }
  std::ranges::sort(paths);
  return paths;
}

// --save writes only in a folder for each test, in which nothing that a test reads may lie.
void require_safe_saving(const std::string& folder, const std::vector<Test>& tests) {
  if (std::error_code ignored; fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)) {
    throw UsageError(fmt::format("--save: '{}' is not a folder", folder));
  }
  const auto real = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
  for (const Test& test : tests) {
    for (const std::string& path : test.files_read) {
      const fs::path within = real(path).lexically_relative(real(folder));
      const fs::path parent = within.parent_path().filename();
      if ((parent == "inputs" || parent == "outputs") &&
          find_named(tests, within.begin()->string()) != nullptr) {
        throw UsageError(
            fmt::format("--save could overwrite '{}', which '{}' reads", path, test.file->path));
      }
    }
  }
}

// A list that has each file once, even if it is named by several paths.
struct DistinctFiles {
  Strings paths;
  std::map<std::string, std::size_t> places;  // by the file's identity

  // The file's place in the list, to which it is added if it is new.
  std::size_t place_of(const std::string& path) {
    const std::string identity = file_identity(path);
    const auto [place, is_new] =
        places.try_emplace(identity.empty() ? "? " + path : identity, paths.size());
    if (is_new) {
      paths.push_back(path);
    }
    return place->second;
  }
};

// A selector such as user/NAME needs no path if NAME.toml is in the current folder.
Strings files_of(const std::vector<Selector>& selectors) {
  DistinctFiles files;
  for (const Selector& selector : selectors) {
    for (const std::string& test : selector.tests.empty() ? Strings{"FILE"} : selector.tests) {
      const std::string path = test + std::string(extension);
      if (std::error_code ignored; !fs::exists(path, ignored)) {
        selector.refuse(fmt::format("name its test file too, as in path/to/{}", path));
      }
      files.place_of(path);
    }
  }
  return files.paths;
}

// The places of some files among the tests, with the keys that follow their name.
using Mentions = std::vector<std::pair<std::vector<std::size_t>, std::string>>;

// A file that is named with no keys adds nothing if a selector narrows it.
Strings selectors_of(const Mentions& mentions, const std::vector<Selector>& narrowing,
                     const std::vector<Test>& tests) {
  std::set<std::string> narrowed;
  bool narrows_all = false;
  for (const Selector& selector : narrowing) {
    narrowed.insert(selector.tests.begin(), selector.tests.end());
    narrows_all = narrows_all || selector.tests.empty();
  }
  Strings selectors;
  for (const auto& [places, keys] : mentions) {
    Strings names;
    for (const std::size_t place : places) {
      if (!keys.empty() || !(narrows_all || narrowed.contains(tests[place].name))) {
        names.push_back(tests[place].name);
      }
    }
    if (!names.empty()) {
      selectors.push_back(CaseId(user_suite_name, join(names, ",")).str() + keys);
    }
  }
  return selectors;
}

}  // namespace

void add_test_files(Suites& suites, Arguments& arguments) {
  DistinctFiles files;
  Mentions mentions;
  std::vector<Selector> narrowing;
  Strings selectors;
  for (const std::string& word : arguments.selectors) {
    if (const auto folder = folder_in(word, suites)) {
      mentions.emplace_back(std::vector<std::size_t>(), folder->keys);
      for (const std::string& path : test_files_in(folder->path)) {
        mentions.back().first.push_back(files.place_of(path));
      }
    } else if (const auto mention = mention_in(word)) {
      mentions.emplace_back(std::vector{files.place_of(mention->path)}, mention->keys);
    } else if (Selector selector = Selector::parse(selectors.emplace_back(word));
               contains(selector.suites, user_suite_name)) {
      narrowing.push_back(std::move(selector));
    }
  }
  const Strings& paths = files.paths;
  const Setting* against = find_named(arguments.settings, user_suite::against_setting);
  const Setting* save = find_named(arguments.settings, user_suite::save_setting);
  if (paths.empty() && narrowing.empty()) {
    if (const Setting* given = against != nullptr ? against : save) {
      throw UsageError(fmt::format("--{} applies only to test files", given->name));
    }
    return;
  }
  const std::string device = against != nullptr ? against->value : "";
  suites.push_back(user_suite::make(paths.empty() ? files_of(narrowing) : paths, device));
  suites.back().worker_arguments = {device};
  const std::vector<Test>& tests = suites.back().tests;
  if (save != nullptr) {
    require_safe_saving(save->value, tests);
  }
  std::ranges::move(selectors_of(mentions, narrowing, tests), std::back_inserter(selectors));
  arguments.selectors = selectors;
  // Listing a file's cases finds its mistakes, whichever of them are selected.
  for (const Test& test : tests) {
    test.cases();
    arguments.inputs.push_back(test.file->path);
    // The hash lets a worker check that it reads the same text as the supervisor.
    suites.back().worker_arguments.push_back(test.file->path);
    suites.back().worker_arguments.push_back(test.file->hash);
  }
}

void add_workers_test_files(Suites& suites, const Strings& arguments) {
  Strings paths;
  // The value of --against comes first, and then each file's path and hash.
  for (std::size_t i = 1; i + 1 < arguments.size(); i += 2) {
    paths.push_back(arguments[i]);
  }
  suites.push_back(user_suite::make(paths, arguments.empty() ? "" : arguments.front()));
  suites.back().answer = user_suite::init::answer_question;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (suites.back().tests[i].file->hash != arguments[2 * i + 2]) {
      throw UsageError(fmt::format("'{}' or its kernel was changed during the run", paths[i]));
    }
  }
}

void add_test_files_to_header(Plan& plan) {
  for (const Selected& part : plan.selection) {
    if (!part.test->file) {
      continue;
    }
    TestFileInfo& file = plan.header.test_files.emplace_back(*part.test->file);
    if (const auto device = plan.reference_devices.find(part.test->name);
        device != plan.reference_devices.end()) {
      file.reference = describe_device(device->second);
    }
    if (plan.header.mode == "check") {
      file.is_whole = part.cases.size() == part.test->cases().size();
    } else if (const Strings& unjudged = part.test->benchmark->unjudged; !unjudged.empty()) {
      // `check` reports unjudged outputs in a case of their own, but `bench` has no such case.
      file.reference =
          fmt::format("none for {}, whose values are not judged", join(unjudged, ", "));
    }
  }
}

}  // namespace clvet
