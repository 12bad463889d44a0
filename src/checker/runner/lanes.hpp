#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "runner/drivers.hpp"
#include "runner/hangs.hpp"
#include "runner/selection.hpp"
#include "runner/simulator.hpp"
#include "runner/worker.hpp"

namespace clvet {

// One subject of one suite, and what judges it. A worker serves one side of one lane, so two
// builds of a library never share a process: their kernel caches would be one.
struct Lane {
  Participant subject;
  std::optional<Participant> reference;  // none for the oracle
};

// Each of `impls`, and the reference, applies to the selected suites that offer it; a suite that is
// offered none of them keeps its default. Throws UsageError.
std::vector<Lane> choose_lanes(const Suites& suites, const Selection& selection, Mode mode,
                               const std::vector<ImplSpec>& impls, const ImplSpec& reference);

// Throws UsageError for a setting that is bad, or that nothing in the run would use.
void require_valid_settings(const Suites& suites, const std::vector<Lane>& lanes, Mode mode,
                            const Settings& settings);

// Throws UsageError if the lanes hold two builds of one library.
void require_one_process_safe(const std::vector<Lane>& lanes);

// Fills in each library's path and version, or why it is missing, and lists each once. Throws
// CannotRun for a missing one that the user asked for by name.
std::vector<Participant> describe_libraries(const WorkerConfig& worker_config,
                                            const DeviceInfo& device,
                                            const std::vector<ImplSpec>& asked_for,
                                            std::vector<Lane>& lanes);

// All that the supervisor needs for a run.
struct Plan {
  WorkerConfig worker_config;
  RunHeader header;
  Selection selection;
  std::vector<Lane> lanes;
  // For --resume: the labels and ids that have a record already.
  std::set<std::pair<std::string, std::string>> finished = {};
  // By the name of the test that each judges.
  std::map<std::string, DeviceInfo, std::less<>> reference_devices = {};
  std::shared_ptr<Hangs> hangs = std::make_shared<Hangs>();
  Simulator simulator = {};  // found only if a selected test may need it

  bool is_finished(const Lane& lane, const CaseId& id) const {
    return !finished.empty() && finished.contains({lane.subject.spec.label, id.str()});
  }
  std::vector<const Lane*> lanes_of(const Suite& suite) const;
  std::size_t record_count() const;
};

// Finds the devices that the selected tests name as their references, and the simulator if they
// need it. Throws UsageError.
void choose_reference_devices(Plan& plan, const Inventory& inventory);

// Takes each record once, from one thread at a time.
using RecordSink = std::function<void(const Record&)>;

}  // namespace clvet
