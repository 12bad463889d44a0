// What the supervisor and its workers say to each other: one Reply for each Request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "numeric/bytes.hpp"
#include "record/record.hpp"
#include "record/run.hpp"

namespace clvet {

// All that stays the same for a worker's life.
struct Assignment {
  DeviceInfo device;
  std::string suite;
  ImplSpec impl;
  std::uint64_t seed = 0;
  bool full = false;
  Settings settings;
  Strings named_tests = {};         // see Case::is_named
  std::string isolated_group = {};  // see Case::is_isolated

  auto members() {
    return std::tie(device, suite, impl, seed, full, settings, named_tests, isolated_group);
  }
};

// Other parameters for one of an implementation's kernels.
struct Candidate {
  std::string kernel;
  std::string choice;       // "TILE_K=8 TILE_M=64", or empty for what the kernel has without it
  bool everywhere = false;  // it also runs at the sizes that another kernel would have served
  // For StoreChoice: the TunableKernel's own, from each benchmark at which it won.
  Strings sizes = {};
  int version = 0;

  auto members() { return std::tie(kernel, choice, everywhere, sizes, version); }
};

struct TunableKernel {
  std::string name;
  std::string current;
  std::string sizes = {};  // the range of those at which it was launched
  int version = 0;
  Strings choices = {};
  Strings unvetted = {};  // choices that were stored for another version
  // Selectors of the cases that a choice must pass, for `check` and for `bench`.
  Strings checked_by = {};
  Strings verified_by = {};

  auto members() {
    return std::tie(name, current, sizes, version, choices, unvetted, checked_by, verified_by);
  }
};

struct PlatformInfo {
  std::string name;
  std::vector<DeviceInfo> devices;
  std::string problem;  // why a device could not be listed

  auto members() { return std::tie(name, devices, problem); }
};

// Each kind of command follows, with the Result that it gets beside the reply's record.

// Loads the one driver that the worker sees, since the OpenCL loader never says why one fails.
struct ProbeDriver {
  struct Result {
    std::vector<PlatformInfo> platforms;
    std::string library;

    auto members() { return std::tie(platforms, library); }
  };

  bool lists_platforms = true;

  auto members() { return std::tie(lists_platforms); }
};

// Loads the implementation, without setting it up.
struct DescribeLibrary {
  using Result = LibraryInfo;
};

// Looks for mistakes in the test's own description, without running it; see RunPolicy.
struct ValidateCase {
  using Result = std::monostate;

  CaseId id;
  Mode mode = Mode::check;

  auto members() { return std::tie(id, mode); }
};

// A question that only the suite understands; see Suite::answer.
struct AskSuite {
  using Result = std::string;

  Strings question;

  auto members() { return std::tie(question); }
};

// Judges all the trials of a case. A benchmark then stays ready for the next two commands.
struct RunCase {
  struct Result {
    std::vector<Bytes> outputs;          // of a reference, one for each trial
    std::vector<TunableKernel> kernels;  // that ran, if there is a candidate

    auto members() { return std::tie(outputs, kernels); }
  };

  CaseId id;
  Mode mode = Mode::check;
  std::optional<Candidate> candidate = {};  // with no kernel named, the result lists every choice
  bool is_reference = false;
  std::optional<std::vector<Bytes>> reference = {};  // the outputs that a reference gave

  auto members() { return std::tie(id, mode, candidate, is_reference, reference); }
};

// Takes one sample of each time.
struct TimeBenchmark {
  using Result = std::monostate;

  CaseId id;
  bool kernel_only = false;

  auto members() { return std::tie(id, kernel_only); }
};

// Judges the benchmark once more, with another candidate.
struct RecheckBenchmark {
  using Result = RunCase::Result;

  CaseId id;
  Candidate candidate;

  auto members() { return std::tie(id, candidate); }
};

// Puts the candidate in the device's tuning file, and returns the file's path.
struct StoreChoice {
  using Result = std::string;

  Candidate candidate;

  auto members() { return std::tie(candidate); }
};

// Judges one trial of a case, or writes its reproducer, or both.
struct RunTrial {
  struct Result {
    bool exists = false;
    std::string source;
    Recipe recipe;
    std::string why_no_source;

    auto members() { return std::tie(exists, source, recipe, why_no_source); }
  };

  CaseId id;
  // One of the case's trials, then one of its smaller forms, and so on.
  std::vector<std::size_t> path;
  bool runs = true;  // false for a trial that is known to crash or hang
  bool writes_reproducer = false;
  std::optional<std::vector<Bytes>> reference = {};
  std::string other_kernel = {};  // see Case

  auto members() { return std::tie(id, path, runs, writes_reproducer, reference, other_kernel); }
};

struct Request {
  Assignment assignment;
  std::variant<ProbeDriver, DescribeLibrary, ValidateCase, RunCase, TimeBenchmark, RecheckBenchmark,
               StoreChoice, RunTrial, AskSuite>
      command;

  // A pass, with the command's id if it has one.
  Record blank_record() const;
  auto members() { return std::tie(assignment, command); }
};

struct Reply {
  Record record;
  Strings skip_keys = {};      // see Skip
  std::string bad_input = {};  // the text of a UsageError, which ends the run
  std::variant<std::monostate, ProbeDriver::Result, LibraryInfo, RunCase::Result, std::string,
               RunTrial::Result>
      result = {};

  auto members() { return std::tie(record, skip_keys, bad_input, result); }
};

// The last byte of each message from a worker. Any number of the others come before a reply.
enum class MessageTag : std::uint8_t { reply, build_began, build_ended, progress, stage };

Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
Request decode_request(const Bytes& message);
Reply decode_reply(const Bytes& message);

// For a process's own temporary file: many times faster than JSON, and not checked when it is read.
std::string serialize(const Record& record);
Record deserialize(std::string bytes);

// One line of a results file, without its line feed.
std::string json_line(const RunHeader& header);
std::string json_line(const Record& record);
// Both throw for a line that is not what they read. A line with no id is no record.
RunHeader parse_header(const std::string& line);
std::optional<Record> parse_record(const std::string& line);

}  // namespace clvet
