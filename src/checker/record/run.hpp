// The header of a results file, which says what was run, on which device and with which options.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "record/case_id.hpp"

namespace clvet {

enum class Mode { check, bench };

struct DeviceInfo {
  std::string index;  // "P:D"
  std::string name;
  std::string type;  // gpu, cpu, accelerator or other
  std::string vendor;
  std::string version;
  std::string platform;
  std::string driver_version;
  // A worker finds the device by the driver's library, and by these indices within that driver.
  std::string library;
  std::size_t platform_in_driver = 0;
  std::size_t device_in_platform = 0;
};

// "[LABEL=]NAME[:PATH]": one build of one implementation.
struct ImplSpec {
  std::string label;
  std::string name;
  std::string path;  // empty for the one that the system has

  // Checks the form alone, and throws UsageError.
  static ImplSpec parse(std::string_view text);
  std::string str() const;

  bool operator==(const ImplSpec&) const = default;
};

// The name of our oracle, as a reference.
constexpr std::string_view exact_reference = "exact";

struct LibraryInfo {
  std::string path;  // the file that was loaded
  std::string version;
  bool on_host = false;
  std::string missing;  // why it could not be loaded

  bool operator==(const LibraryInfo&) const = default;
};

// How a reproducer is compiled: COMPILER FILE FLAGS.
struct Recipe {
  std::string compiler = "cc";
  std::string extension = ".c";
  std::string flags = "-lOpenCL";

  bool operator==(const Recipe&) const = default;
};

// An implementation's part in one suite of a run.
struct Participant {
  std::string suite;
  ImplSpec spec;
  bool is_reference = false;
  LibraryInfo library;
};

// The value of one of a suite's own options: --NAME VALUE.
struct Setting {
  std::string name;
  std::string value;
  std::string suite;
  std::string impl;  // the name of the one implementation that it is for, or empty

  bool operator==(const Setting&) const = default;
};

using Settings = std::vector<Setting>;

// Part `index` of a run that is split in `count`, counted from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;

  // "K/N". Throws UsageError.
  static Shard parse(std::string_view text);
  std::string str() const;
  bool is_valid() const { return index >= 1 && index <= count && count <= most; }

  bool operator==(const Shard&) const = default;

  static constexpr std::size_t most = 100'000;
};

// The suite whose tests are the user's files.
constexpr std::string_view user_suite_name = "user";

// Whether it is the case of a test file that runs on Oclgrind, and not on the device under test.
bool is_simulator_case(const CaseId& id);

struct TestFileInfo {
  std::string name;  // of its test
  std::string path;
  std::string hash;       // of its text and its kernels' sources
  std::string reference;  // the other device that judges it, if one does
  bool is_whole = false;  // the run checks every case of it
  // Of a launch that was captured: its number in the program, its kernel, and its device's name.
  std::size_t launch = 0;
  std::string kernel = {};
  std::string captured_on = {};
};

struct RunHeader {
  std::string version;
  Strings command;
  std::string mode;  // check or bench
  DeviceInfo device;
  std::uint64_t seed = 0;
  bool full = false;
  double timeout = 0;  // seconds, if the user set one
  std::string reference;
  Settings settings;
  std::vector<Participant> libraries;
  std::vector<TestFileInfo> test_files;
  Shard shard;
  std::string selection;    // a hash of the cases of all the shards together
  std::size_t records = 0;  // how many this file has once it is finished
  bool all_suites = false;  // no selector was given

  // Null for a case that does not come from a test file.
  const TestFileInfo* test_file_of(const CaseId& id) const;
  // False if the suite tests the driver or a kernel, and so has no implementation to name.
  bool has_libraries(std::string_view suite) const;
};

// "NAME (PLATFORM VERSION)".
std::string describe_device(const DeviceInfo& device);

// Lists why two headers cannot belong to one run, as in "another seed (2, not 1)". The list is
// empty if they can. Shards are not compared, nor are paths, which differ between machines.
Strings differences(const RunHeader& header, const RunHeader& wanted);

}  // namespace clvet
