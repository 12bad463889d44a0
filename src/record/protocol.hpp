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
  probe,     // list the devices of the one driver that the worker sees
  try_load,  // say whether that driver's library loads, and no more
  describe,  // load the implementation, without setting it up
  check,     // judge a case
  verify,    // judge a benchmark's case, and keep it ready for `sample`
  sample,    // time one round
};

struct Request {
  Action action = Action::check;
  Assignment assignment;
  CaseId id;
  bool keep_outputs = false;                    // the worker is the reference
  std::optional<std::vector<Bytes>> reference;  // the reference's outputs, one for each trial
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
};

Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
Request decode_request(const Bytes& message);
Reply decode_reply(const Bytes& message);

// One line of a results file, without its line feed.
std::string json_line(const RunHeader& header);
std::string json_line(const Record& record);

}  // namespace clvet
