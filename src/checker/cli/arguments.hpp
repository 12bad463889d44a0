#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "capture/session.hpp"
#include "harness/measure.hpp"
#include "harness/test.hpp"
#include "numeric/bound.hpp"
#include "record/run.hpp"

namespace clvet {

struct Arguments {
  Strings command_line;
  std::string command;
  Strings selectors;
  std::string device;
  std::vector<ImplSpec> impls;
  ImplSpec reference;
  std::vector<Basis> fail_on;
  Settings settings;
  std::string results;
  std::string baseline;
  Strings results_to_report;
  std::string baseline_to_write;
  Strings sources;  // the kernel files that `init` reads
  Strings macros;
  Strings include_folders;
  std::string build_options;
  std::string kernel;
  Strings program;  // the command that is captured
  std::string capture_folder;
  capture::Limits capture_limits;
  Strings inputs;  // the test files
  std::string output;
  std::string html;
  std::string junit;
  Shard shard;
  double tolerance = 5;  // per cent
  double seconds = usual_seconds_for_a_lane;
  double budget = 120;           // seconds
  std::optional<double> reduce;  // seconds
  std::uint64_t seed = 1;
  std::size_t jobs = 0;  // 0 chooses a number for the machine
  double timeout = 0;    // 0 for the default
  bool full = false;
  bool resume = false;
  bool fail_on_lost = false;
  bool in_process = false;
  bool list_benchmarks = false;
};

// Returns nothing if the command line asked for the help, the version or the man page, which has
// then been printed. Throws UsageError.
std::optional<Arguments> parse_arguments(const Suites& suites, int count, char** words);

}  // namespace clvet
