// What a suite gives the harness: plain values that list cases and prepare their trials.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/device.hpp"
#include "harness/trial.hpp"
#include "numeric/random.hpp"
#include "record/case_id.hpp"
#include "record/run.hpp"
#include "text/skip.hpp"

namespace clvet {

// A loaded library, behind the interface that its suite derives from this one.
class Implementation {
 public:
  // Tears down what `set_up` set up.
  virtual ~Implementation() = default;

  virtual LibraryInfo info() const = 0;
  // Called once, before the first case, and never for a library that is only described.
  virtual void set_up(Device& /*device*/) {}
  // How to compile what its trials' `reproducer` writes.
  virtual Recipe recipe() const { return {}; }
};

struct Adapter {
  std::string name;
  // `path` is empty for the system's copy. Throws Skip if the library cannot be loaded.
  std::function<std::unique_ptr<Implementation>(const std::string& path)> load;
  bool built_in = false;  // takes no path
};

// All that the trials of one case are made from. It outlives them.
struct Case {
  CaseId id;
  Random random;  // seeded by the run's seed and the id
  bool full;
  Device& device;
  Implementation* implementation;  // null in a suite that tests the driver itself
  bool on_host;
  Settings settings;              // look one up with find_named
  std::vector<std::size_t> size;  // of a benchmark: a number for each of its dimensions
  bool is_reference = false;      // only its trials' outputs are wanted

  // What an Operand needs to know of where the implementation works.
  const Device* memory() const { return on_host ? nullptr : &device; }

  template <class Interface>
  Interface& subject() const {
    return dynamic_cast<Interface&>(*implementation);
  }
};

struct Benchmark {
  std::vector<Axis> axes;        // every combination is timed
  std::vector<Axis> variants;    // only the first value is timed, unless the selector names others
  Strings dimensions;            // what "size=AxB" gives; "size=A" gives A for each
  Strings ladder;                // the sizes where the selector names none
  bool bound_by_memory = false;  // a copy kernel is timed beside it
  // Every trial is verified, and the last is timed.
  std::function<Trials(Case&)> prepare;
  // For the near copies of another test: left out unless the selector names this one.
  bool only_when_named = false;
  // The ladders of `tune`, on a GPU and on a CPU.
  std::array<Strings, 2> tuning_ladders = {};

  // Throws UsageError.
  std::vector<std::size_t> parse_size(std::string_view text) const;
};

// What the runner must know of a test that comes from a user's file.
struct TestOrigin {
  TestFileInfo file;
  // If not empty, this device's outputs are the reference of the cases that `compares` accepts.
  std::string reference_device;
  std::function<bool(const CaseId&)> compares;
  // Cases with the same problem launch the same thing, so after one hangs the rest are skipped.
  std::function<std::string(const CaseId&)> problem;
  // Throws UsageError if the file does not fit the kernel as the device compiles it.
  std::function<void(Case&)> vet;
  // Every file that a run may read: the test file, its kernels, their includes and its data.
  Strings files;
  // False for a case that is always skipped, and only says what the file leaves unjudged.
  std::function<bool(const CaseId&)> judges;
  // The results that have no reference.
  Strings unjudged;
};

struct Test {
  std::string name;
  // Every case on any device: what one lacks is a skip.
  std::function<std::vector<CaseId>()> cases;
  // Cases of a suite with equal groups share compiled programs, so one worker runs them all.
  std::function<std::string(const CaseId&)> group;
  std::function<Trials(Case&)> prepare;
  std::optional<Benchmark> benchmark;
  // A finding here may leave the process's heap corrupt, and a new worker has nothing to compile
  // again. So the worker is replaced after any group that has one.
  bool may_corrupt_heap = false;
  Strings aliases;  // other names that select it
  std::optional<TestOrigin> origin;
};

// An option that only one suite understands: --NAME VALUE.
struct SuiteOption {
  std::string name;
  std::string help;
  bool bench_only = false;
  std::string needs_impl;  // if set, one of the subjects must be this implementation
  // Runs in the supervisor before the run starts, so it makes no OpenCL call. Throws UsageError.
  std::function<void(const std::string& value)> validate;
  std::string form = "FILE";
};

struct Suite {
  std::string name;
  std::vector<Test> tests;
  std::vector<Adapter> adapters;  // none for a suite that tests the driver itself
  Strings checked_by_default;
  Strings timed_by_default;
  std::vector<SuiteOption> options;
  // A GPU serves one process at a time and is slow to turn to the next. If a suite's time goes into
  // many tiny commands and not into compiling, more workers than this make it slower.
  std::optional<std::size_t> most_jobs_on_a_gpu;
  std::string own_label = "driver";  // of its records, if it has no adapters
};

using Suites = std::vector<Suite>;

}  // namespace clvet
