#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"
#include "platform/child.hpp"
#include "platform/system.hpp"
#include "suites/suites.hpp"
#include "text/usage_error.hpp"
#include "worker/serve.hpp"

namespace clvet {
namespace {

Exit report_error(const std::exception& error, Exit status) {
  std::cerr << "clvet: " << printable(trim(error.what())) << '\n';
  return status;
}

Exit run(int count, char** words) {
  // A verdict or a time must come from today's compiler, not from a stored binary. The variable
  // also reaches the copies of libclvet in the drop-ins.
  set_variable("CLVET_CACHE", "0");
  try {
    Suites suites = built_in_suites();
    if (count >= 2 && std::string_view(words[1]) == worker_argument) {
      serve([&] {
        add_workers_test_files(suites, Strings(words + 2, words + count));
        return std::move(suites);
      });
      return Exit::as_expected;
    }
    std::optional<Arguments> arguments = parse_arguments(suites, count, words);
    if (!arguments) {
      return Exit::as_expected;
    }
    if (arguments->program.empty()) {
      add_test_files(suites, *arguments);
    }
    return run_command(suites, *arguments);
  } catch (const UsageError& error) {
    return report_error(error, Exit::bad_usage);
  } catch (const Interrupted& error) {
    return report_error(error, Exit::interrupted);
  } catch (const std::exception& error) {
    return report_error(error, Exit::could_not_run);
  }
}

}  // namespace
}  // namespace clvet

int main(int count, char** words) {
  const clvet::Exit status = clvet::run(count, words);
  std::fflush(nullptr);
  // Skip static destructors: some libraries release OpenCL objects in theirs, which may run after
  // the driver has shut down.
  std::_Exit(static_cast<int>(status));
}
