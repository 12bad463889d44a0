// The command `init`.

#include <cstring>
#include <filesystem>

#include "cli/commands.hpp"
#include "init/starter.hpp"
#include "report/terminal.hpp"
#include "suites/user/suite.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

// The device's compiler in a worker. Without one, or once it has crashed, it gives no answers.
class DeviceCompiler {
 public:
  DeviceCompiler(const Suites& suites, const std::string& choice) : config_{suites, stop_, 120} {
    if (lowercase(choice) == "none") {
      return;
    }
    if (const Inventory inventory = take_inventory(suites, stop_); !inventory.devices.empty()) {
      worker_ = start_worker(config_, {inventory.choose(choice), std::string(user_suite_name)});
    }
  }

  std::optional<std::string> ask(const Strings& question) {
    if (!worker_) {
      return std::nullopt;
    }
    Answer<AskSuite> answer = worker_->ask(AskSuite{question});
    if (answer.record.status == Status::crash || answer.record.status == Status::timeout) {
      worker_.reset();
    }
    has_answered = answer.record.status == Status::pass;
    return has_answered ? std::optional(std::move(answer.result)) : std::nullopt;
  }

  bool has_answered = false;  // the latest question

 private:
  Stop stop_;
  WorkerConfig config_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace

Exit write_test_file(const Suites& suites, const Arguments& arguments) {
  constexpr std::string_view ending = user_suite::test_file_extension;
  const std::string& source = arguments.sources.back();
  const std::string path = arguments.output.empty()
                               ? fs::path(source).replace_extension(ending).string()
                               : arguments.output;
  std::error_code ignored;
  const bool is_stream = fs::is_other(path, ignored) || path.starts_with("/dev/");
  if (!is_stream && !lowercase(path).ends_with(ending)) {
    throw UsageError(
        fmt::format("the name of a test file ends in {}, and '{}' does not", ending, path));
  }
  DeviceCompiler compiler(suites, arguments.device);
  user_suite::init::Starter starter = user_suite::init::write_starter(
      {arguments.sources, arguments.kernel, arguments.macros, arguments.include_folders,
       arguments.build_options, path},
      [&](const Strings& question) { return compiler.ask(question); });
  if (!compiler.has_answered) {
    starter.left_to_do.emplace_back("see that it builds; no device's compiler has been asked");
  }
  // The mode "x" refuses to overwrite an existing file or link.
  const bool is_blank = fs::exists(path, ignored) && !has_content(path);
  std::FILE* file = std::fopen(path.c_str(), is_blank ? "a" : "wx");
  if (file == nullptr) {
    throw UsageError(
        errno == EEXIST
            ? fmt::format("'{}' exists, and init never overwrites; name another with -o", path)
            : fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
  }
  const bool is_written = std::fputs(starter.text.c_str(), file) >= 0;
  if (std::fclose(file) != 0 || !is_written) {
    const std::string cause = std::strerror(errno);
    is_blank ? fs::resize_file(path, 0, ignored) : void(fs::remove(path, ignored));
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path, cause));
  }
  print(stdout,
        printable(fmt::format("Wrote {}, a test of {}. {} it with\n  {} check {}\n\n"
                              "Left to do:\n  - {}\n",
                              path, starter.kernel,
                              starter.lacks_macros
                                  ? "Macros are missing: fill in their axes or, for better "
                                    "guesses, remove it\nand run init again with -D. Then run"
                                  : "Run",
                              shell_quote(arguments.command_line.front()), shell_quote(path),
                              join(starter.left_to_do, "\n  - "))));
  return Exit::as_expected;
}

}  // namespace clvet
