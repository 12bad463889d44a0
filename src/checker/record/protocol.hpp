// What the supervisor and its workers say to each other: one Reply for each Request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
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
};

enum class Action {
  probe,       // list the devices of the one driver that the worker sees, then `try_load` it
  try_load,    // say whether that driver's library loads; the OpenCL loader keeps that to itself
  describe,    // load the implementation, without setting it up
  vet,         // see whether a test file fits its kernel, without running it
  check,       // judge a case
  verify,      // judge a benchmark's case, and keep it ready for `sample`
  sample,      // time one round
  try_trial,   // judge the one trial at `path`; skipped if there is none
  reproduce,   // the same, and write its reproducer
  transcribe,  // write the reproducer of a trial that crashes or hangs, without running it
  survey,      // `verify`, and list the tunable kernels that ran, with their choices
  recheck,     // judge the benchmark that is ready once more, with another candidate
  store,       // put the candidate in the device's tuning file
};

// Other parameters for one of an implementation's kernels.
struct Candidate {
  std::string kernel;
  std::string choice;       // "TILE_K=8 TILE_M=64", or empty for what the kernel has without it
  bool everywhere = false;  // it also runs at the sizes that another kernel would have served
  // For `store`: the TunableKernel's own, from each benchmark at which it won.
  Strings sizes = {};
  int version = 0;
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
};

struct Request {
  Action action = Action::check;
  Assignment assignment;
  CaseId id;
  bool keep_outputs = false;                    // the worker is the reference
  std::optional<std::vector<Bytes>> reference;  // the reference's outputs, one for each trial
  // One of the case's trials, then one of its smaller forms, and so on.
  std::vector<std::size_t> path;
  std::optional<Candidate> candidate;  // in all requests of `tune`
};

struct PlatformInfo {
  std::string name;
  std::vector<DeviceInfo> devices;
  std::string problem;  // why a device could not be listed
};

struct Reply {
  Record record;
  std::vector<Bytes> outputs;
  LibraryInfo library;
  std::vector<PlatformInfo> platforms;
  std::vector<TunableKernel> kernels;
  std::string source;
  Recipe recipe;           // for `source`
  Strings skip_keys;       // see Skip
  bool has_trial = false;  // there is one at the request's `path`
  std::string bad_input;   // the text of a UsageError, which ends the run
};

Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
Request decode_request(const Bytes& message);
Reply decode_reply(const Bytes& message);

// A record put aside by one process for itself. It is many times faster than JSON, and unchecked.
std::string serialize(const Record& record);
Record deserialize(std::string bytes);

// One line of a results file, without its line feed.
std::string json_line(const RunHeader& header);
std::string json_line(const Record& record);
// Both throw for a line that is not what they read. A line with no id is no record.
RunHeader parse_header(const std::string& line);
std::optional<Record> parse_record(const std::string& line);

}  // namespace clvet
