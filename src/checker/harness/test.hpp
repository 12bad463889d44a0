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
#include "platform/child.hpp"
#include "record/case_id.hpp"
#include "record/page_layout.hpp"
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

// The part of a case that is running, which the record of a crash or a hang then names.
struct Stage {
  std::string name = {};  // empty for none in particular
  // False for work that is not under test, such as the user's reference. If time runs out there, or
  // the worker crashes, the case is skipped.
  bool is_subjects = true;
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
  std::uint64_t run_seed = 0;     // for data that several cases share
  bool is_named = false;          // a selector names its test, so the user expects to wait for it
  bool is_isolated = false;       // it must not share a kernel; see RunPolicy::shares_kernels

  // A long case calls this now and then with the share that it has done. Each call moves the
  // progress bar, and starts the case's time limit again.
  std::function<void(double share)> report_progress = [](double) {};
  std::vector<Measurement> measurements = {};
  std::function<void(const Stage&)> report_stage = [](const Stage&) {};
  // If it is not empty, it runs in place of the case's own kernel; see KernelSource.
  std::string other_kernel = {};

  // Keeps the largest value of each name, for the case's record.
  void measure(const Measurement& measurement);
  bool is_benchmark() const { return !size.empty(); }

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

  // If set, `tune` searches the variants. It gives the cases of `check` that the variant of a
  // benchmark's case must pass, and none for a variant that does not exist.
  std::function<std::vector<CaseId>(const CaseId&)> checks_of = {};
  Strings unjudged = {};  // the results whose values nothing judges
  // If there are any, these are the benchmarks, in place of combinations of axes and sizes.
  std::vector<CaseId> listed = {};

  // Throws UsageError.
  std::vector<std::size_t> parse_size(std::string_view text) const;
};

// A pool of workers for tests whose time on a GPU does not go into compiling.
struct GpuWorkers {
  std::size_t most;
  // They use the device one at a time, which is faster for many tiny commands; see GpuLock.
  bool share_a_lock = false;
  Environment environment = {};

  bool operator==(const GpuWorkers&) const = default;
};

// Another device, whose outputs stand in for an oracle.
struct ReferenceDevice {
  std::string name;   // as for --device
  std::string where;  // the user named it, for a message
  std::function<bool(const CaseId&)> judges;
};

// How a test wants to be run. The supervisor knows nothing else of it.
struct RunPolicy {
  // A finding may leave the process's heap corrupt, so the worker is replaced after any group that
  // has one.
  bool may_corrupt_heap = false;
  // With --jobs, all of a suite's tests get the pool of the first.
  std::optional<GpuWorkers> gpu_workers = {};
  std::optional<ReferenceDevice> reference_device = {};
  // Cases for which this is equal make the same launch, so after one hangs the rest are skipped.
  std::function<std::string(const CaseId&)> launch_of = {};
  // Runs in a worker before the run begins. It throws UsageError for a mistake of the user's.
  std::function<void(Case&)> validate = {};
  // These cases run on Oclgrind, whatever the device. Only its reports can fail them.
  std::function<bool(const CaseId&)> needs_simulator = {};
  // A group's cases share one kernel, so a crash, a hang or a refused build may be another case's
  // fault. After one, that case and the rest of its group are run with Case::is_isolated.
  bool shares_kernels = false;
  // With --full a case takes longer than its builds, so idle workers may join a group's own.
  bool has_long_full_cases = false;
};

// For a test with as many cases as the user asks for, which one key numbers from 0.
struct Numbering {
  std::string key;
  // How many numbers are selected where no selector names any. Throws UsageError.
  std::function<std::uint64_t(const Settings&)> count;
  std::function<std::vector<CaseId>(std::uint64_t number)> cases;
};

// For a test whose every case is one kernel, which a text describes whole. The supervisor calls
// these, so they make no OpenCL call.
struct KernelSource {
  using StillFails = std::function<bool(const std::string& source)>;

  std::function<std::string(const CaseId&, std::uint64_t run_seed)> source_of;
  // The rule by which the kernel has one right result.
  std::function<Bound(const std::string& source)> bound_of;

  // The rest are for generated kernels. `reduce` offers ever smaller legal kernels, and goes on
  // from each that still fails.
  std::function<Strings(const std::string& source)> constructs_of = {};
  std::function<void(const std::string& source, const StillFails&)> reduce = {};
  // The case that builds the same kernel in another way, and words for that way.
  std::function<std::pair<CaseId, std::string>(const CaseId&)> other_build = {};
};

struct Test {
  std::string name;
  // Every case on any device: what one lacks is a skip.
  std::function<std::vector<CaseId>()> cases;
  // Cases of a suite with equal groups share compiled programs, so one worker runs them all.
  std::function<std::string(const CaseId&)> group;
  std::function<Trials(Case&)> prepare;
  std::optional<Benchmark> benchmark;
  RunPolicy policy = {};
  Strings aliases;  // other names that select it
  // For a test that the user wrote: its file, and every file that a run of it may read.
  std::optional<TestFileInfo> file;
  Strings files_read;
  std::optional<Numbering> numbering = {};  // in place of `cases`
  std::optional<KernelSource> kernel_source = {};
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
  std::string own_label = "driver";  // of its records, if it has no adapters
  Strings worker_arguments = {};     // what a worker needs in order to make the same suite
  PageLayout page_layout = {};
  // Runs in a worker, for a command that needs the device but runs no case.
  std::function<std::string(Device&, const Strings& question)> answer = {};
  // On a CPU and without --timeout, a launch has hung once it has taken this much processor time,
  // and as much again for each second of its build. 0 for no such limit.
  double cpu_seconds_to_hang = 0;
  // A worker is replaced after so many cases, since a driver may keep a part of each. 0 for never.
  std::size_t cases_per_worker = 0;
};

using Suites = std::vector<Suite>;

}  // namespace clvet
