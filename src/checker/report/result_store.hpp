// Holds all the records of a run, with only a short entry for each in memory.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "record/record.hpp"
#include "record/run.hpp"
#include "report/symptom.hpp"

namespace clvet {

// How a record compares with the baseline. Without one, every failure is a new finding.
enum class BaselineStatus : std::uint8_t {
  passed,
  skipped,
  new_finding,
  fixed,  // passed, though the baseline lists it as a failure
  error,
  known,
  lost,       // skipped, though the baseline says that it ran
  uncovered,  // a finding in a suite that the baseline leaves out
};

// The part of a record that the reports sort and count by. The rest is in a temporary file.
struct Entry {
  CaseId id;
  const std::string* impl;  // one address for each suite and implementation
  const std::string* skip_reason = nullptr;
  const Symptom* symptom = nullptr;  // null for a skip or an expected pass
  const Configuration* configuration = nullptr;
  const std::set<Status>* known = nullptr;  // what the baseline lists for the case
  std::size_t arrival = 0;                  // how many records were added before it
  std::size_t judged = 0;
  std::size_t map_cells = 0;
  std::size_t stored_at = 0;
  std::size_t stored_size = 0;  // 0 if the entry has all that the record had
  Status status = Status::pass;
  BaselineStatus baseline_status = BaselineStatus::passed;
  std::optional<Basis> basis;
  bool has_kernel = false;
  bool has_plot = false;
  bool has_measurements = false;

  // Whether it makes the exit status 1, given --fail-on.
  bool fails_run(const std::vector<Basis>& fail_on) const;
};

// The records of one suite and implementation.
struct LaneResults {
  std::vector<const Entry*> entries;  // sorted by id; empty until the store is closed
  std::array<std::size_t, status_names.size()> by_status = {};
  std::map<Configuration, std::size_t> by_configuration;
};

class ResultStore {
 public:
  using Lanes = std::map<std::pair<std::string, std::string>, LaneResults>;  // by suite and impl

  explicit ResultStore(RunHeader header) : header_(std::move(header)) {}

  void add(const Record& record);
  // Adds a case that only the baseline has. Call it after adding all of the run's own records.
  void add_absent(const Record& record);
  // Sorts the entries by suite, implementation and id. Nothing is added after it.
  void close();

  const RunHeader& header() const { return header_; }
  const std::deque<Entry>& entries() const { return entries_; }
  std::vector<const Entry*> in_order_of_arrival() const;
  Record record(const Entry& entry) const;
  // The records of a `bench`: those of one benchmark together, and within it those of one size.
  std::vector<Record> benchmarks() const;

  // Does not count the records from `add_absent`.
  std::size_t record_count() const { return entries_.size() - absent_; }
  std::size_t count(Status status) const { return statuses_.at(static_cast<int>(status)); }
  std::size_t count(BaselineStatus status) const { return outcomes_.at(static_cast<int>(status)); }
  const Lanes& lanes() const { return lanes_; }
  // Each reason for a skip with its count, the most common first.
  std::vector<std::pair<std::string, std::size_t>> skips() const;

 private:
  RunHeader header_;
  std::deque<Entry> entries_;
  Lanes lanes_;
  std::array<std::size_t, status_names.size()> statuses_ = {};
  std::array<std::size_t, 8> outcomes_ = {};  // by BaselineStatus
  std::size_t absent_ = 0;
  std::map<std::string, std::size_t> skips_;
  std::set<std::set<Status>> known_;
  std::unordered_map<std::string, Symptom> symptoms_;  // by effect
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_ = {nullptr, std::fclose};
  std::size_t file_size_ = 0;
};

// The order of the entries after `close`.
bool comes_before(const Entry& a, const Entry& b);

}  // namespace clvet
