// Runs the user's program with the capture module in it.

#include <fstream>

#include "cli/commands.hpp"
#include "harness/installation.hpp"
#include "platform/subprocess.hpp"
#include "report/terminal.hpp"
#include "runner/drivers.hpp"
#include "suites/user/suite.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

void say(const std::string& line) {
  print(stderr, "clvet: " + printable(line) + "\n");
}

std::string required_module(const std::string& name) {
  std::string path = module_path(name);
  if (!fs::exists(path)) {
    throw CannotRun(fmt::format("capturing needs {}, which is part of clvet", path));
  }
  return path;
}

// `spare` is a folder for a second name of the library.
Environment capturing_environment(const fs::path& folder, const fs::path& spare) {
  std::string preload = required_module("libclvet_preload.so");
  // LD_PRELOAD has no way to quote these.
  if (preload.find_first_of(" :") != std::string::npos) {
    fs::create_symlink(preload, spare / "preload.so");
    preload = spare / "preload.so";
  }
  const auto before = [](const char* name, const std::string& value) {
    const char* others = std::getenv(name);
    return std::pair(name, others != nullptr ? value + ":" + others : value);
  };
  Environment environment = {before("LD_PRELOAD", preload),
                             // AddressSanitizer would refuse to run after another library.
                             before("ASAN_OPTIONS", "verify_asan_link_order=0"),
                             {capture::module_variable, required_module("libclvet_capture.so")},
                             {capture::folder_variable, fs::absolute(folder)}};
  // A cached binary has no source. The user's own setting wins.
  for (const auto& [name, value] :
       Environment{{"OPENCV_OPENCL_CACHE_ENABLE", "0"}, {"PYOPENCL_NO_CACHE", "1"}}) {
    if (std::getenv(name.c_str()) == nullptr) {
      environment.emplace_back(name, value);
    }
  }
  return environment;
}

void require_empty_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    throw UsageError(
        fmt::format("'{}' is not an empty folder; remove it, or name another", folder.string()));
  }
  if (fs::create_directories(folder / capture::session_folder, error); error) {
    throw UsageError(fmt::format("cannot write in '{}': {}", folder.string(), error.message()));
  }
}

Strings omissions_in(const fs::path& folder) {
  const fs::path path = folder / capture::omissions_file;
  std::ifstream file(path);
  std::string line;
  if (std::getline(file, line) && trim(line) != capture::omissions_heading) {
    return {fmt::format("Not captured: see {}, whose first line is not '{}'", path.string(),
                        capture::omissions_heading)};
  }
  std::set<std::string> lines;
  while (std::getline(file, line)) {
    if (!trim(line).empty()) {
      lines.insert(fmt::format("Not captured: {}", trim(line)));
    }
  }
  return {lines.begin(), lines.end()};
}

// Returns how many test files there are. One that is beyond a limit of test files would stop the
// check of all the others, so it gets another ending.
std::size_t count_usable_tests(const fs::path& folder) {
  std::size_t count = 0;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    try {
      if (path.extension() == user_suite::test_file_extension) {
        user_suite::make({path}).tests.front().cases();
        ++count;
      }
    } catch (const UsageError& error) {
      fs::rename(path, path.string() + ".txt");
      std::ofstream(folder / capture::omissions_file, std::ios::app) << error.what() << '\n';
    }
  }
  return count;
}

struct Captured {
  ForegroundEnd end;
  std::size_t tests;
};

Captured run_captured(const Arguments& arguments, const fs::path& folder) {
  const TemporaryFolder spare;
  const Environment environment = capturing_environment(folder, spare.path());
  require_empty_folder(folder);
  capture::Session* session = capture::map_session(folder);
  if (session == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot begin the capture");
  }
  session->limits = arguments.capture_limits;
  std::ofstream(folder / capture::omissions_file) << capture::omissions_heading << '\n';
  std::error_code ignored;
  ForegroundEnd end = {};
  try {
    end = run_in_foreground(arguments.program, environment);
  } catch (const std::system_error& error) {
    fs::remove_all(folder / capture::session_folder, ignored);
    fs::remove(folder / capture::omissions_file, ignored);
    throw UsageError(error.what());
  }
  fs::remove_all(folder / capture::session_folder, ignored);
  const std::size_t tests = count_usable_tests(folder);
  const Strings omissions = omissions_in(folder);
  if (omissions.empty()) {
    fs::remove(folder / capture::omissions_file, ignored);
  }
  if (end.status != 0) {
    say(fmt::format("{} {}", arguments.program.front(), ending_of(end.status).text));
  }
  if (const std::uint64_t launches = session->launches; launches > 0) {
    say(fmt::format("kept {} of {} launch{}", tests, launches, launches == 1 ? "" : "es"));
    constexpr std::uint64_t last = 20;
    if (end.status != 0 && tests < launches && arguments.capture_limits.first_launch == 1) {
      say(fmt::format("to keep the last ones before it ended, add --launches {}-{} --keep {}",
                      launches - std::min(launches, last) + 1, launches, last));
    }
  } else if (omissions.empty()) {
    say(session->drivers > 0
            ? "the program launched no kernel"
            : "the program launched no kernel, and loaded no driver through an ICD loader");
  }
  // Otherwise the check's report has them.
  for (const std::string& line :
       tests == 0 || arguments.command == "capture" ? omissions : Strings()) {
    say(line);
  }
  return {end, tests};
}

void say_where(const fs::path& folder) {
  say(fmt::format(
      "the capture is in {}. It holds the program's kernels and data, so share it with care",
      shell_quote(folder.string())));
}

}  // namespace

Exit capture_program(const Arguments& arguments) {
  const auto [end, tests] = run_captured(arguments, arguments.capture_folder);
  if (tests == 0) {
    return Exit::could_not_run;
  }
  say_where(arguments.capture_folder);
  return static_cast<Exit>(exit_status_or_raise(end.status));
}

Exit check_program(Suites suites, Arguments arguments) {
  require_safe_outputs(suites, arguments);
  TemporaryFolder temporary;
  const bool is_named = !arguments.capture_folder.empty();
  const fs::path folder = is_named ? fs::path(arguments.capture_folder) : temporary.path();
  const auto [end, tests] = run_captured(arguments, folder);
  if (tests == 0) {
    const CannotRun error("no launch was captured, so nothing was checked");
    write_failed_junit(arguments, error);
    throw CannotRun(error);
  }
  const auto keep = [&] {
    say_where(folder);
    if (!is_named) {
      temporary.release();
    }
  };
  try {
    if (end.is_terminated) {
      throw Interrupted();
    }
    // The dot keeps the folder from being taken for a suite.
    arguments.selectors = {folder.is_absolute() ? folder : "." / folder};
    arguments.program.clear();
    add_test_files(suites, arguments);
    const Exit status = run_command(suites, arguments);
    if (status != Exit::as_expected || is_named || end.status != 0) {
      keep();
    }
    return status;
  } catch (const std::exception&) {
    // The program need not run again for a mistake in an option.
    keep();
    throw;
  }
}

Strings omissions_beside(const std::vector<TestFileInfo>& files) {
  std::set<fs::path> folders;
  for (const TestFileInfo& file : files) {
    if (file.launch > 0) {
      folders.insert(fs::path(file.path).parent_path());
    }
  }
  Strings lines;
  for (const fs::path& folder : folders) {
    std::ranges::move(omissions_in(folder), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace clvet
