// All the records of a run, in little memory.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "record/record.hpp"
#include "record/run.hpp"
#include "report/symptom.hpp"

namespace clvet {

// How a record stands against the baseline, if there is one.
enum class BaselineStatus : std::uint8_t {
  passed,
  skipped,
  new_finding,
  mended,
  error,
  known,
  lost,       // skipped, though the baseline says that it ran
  uncovered,  // a finding in a suite that the baseline leaves out
};

// Whether there is something to act on.
constexpr bool needs_action(BaselineStatus baseline_status) {
  return baseline_status == BaselineStatus::new_finding ||
         baseline_status == BaselineStatus::mended || baseline_status == BaselineStatus::error ||
         baseline_status == BaselineStatus::lost;
}

// What the reports need of every record. The rest of it waits in a temporary file.
struct Entry {
  CaseId id;
  const std::string* impl;  // one address for each suite and implementation
  const std::string* skip_reason = nullptr;
  const Symptom* symptom = nullptr;  // null for a skip, or a pass that is no news
  const Configuration* configuration = nullptr;
  std::size_t arrival = 0;
  std::size_t judged = 0;
  std::size_t map_cells = 0;
  std::size_t stored_at = 0;
  std::size_t stored_size = 0;  // 0 if the entry has all that the record had
  Status status = Status::pass;
  BaselineStatus baseline_status = BaselineStatus::passed;
  std::optional<Basis> basis;
  std::uint8_t known = 0;  // a bit for each Status

  bool is_listed_as(Status listed) const {
    return (known >> static_cast<unsigned>(listed) & 1U) != 0;
  }
  // Whether it makes the exit status 1, given --fail-on.
  bool counts(const std::vector<Basis>& fail_on) const;
};

// The records of one suite and implementation.
struct Tallies {
  std::array<std::size_t, status_names.size()> by_status = {};
  std::map<Configuration, std::size_t> by_configuration;
};

class ResultStore {
 public:
  explicit ResultStore(RunHeader header) : header_(std::move(header)) {}

  void add(const Record& record);
  // For a case that only the baseline has. These come after all of the run's own records.
  void add_vanished(const Record& record);
  // Sorts the entries by suite, implementation and id. Nothing is added after it.
  void close();

  const RunHeader& header() const { return header_; }
  const std::deque<Entry>& entries() const { return entries_; }
  std::vector<const Entry*> in_order_of_arrival() const;
  Record record(const Entry& entry) const;
  // The records of a `bench`: those of one benchmark together, and within it those of one size.
  std::vector<Record> benchmarks() const;

  // Less those of `add_vanished`.
  std::size_t record_count() const { return entries_.size() - vanished_; }
  std::size_t count(Status status) const;
  std::size_t count(BaselineStatus baseline_status) const;
  // By suite and implementation.
  const std::map<std::pair<std::string, std::string>, Tallies>& lanes() const { return lanes_; }
  // The most common first.
  std::vector<std::pair<std::string, std::size_t>> skips() const;

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void store(Entry& entry, std::string_view bytes);

  RunHeader header_;
  std::deque<Entry> entries_;
  std::map<std::pair<std::string, std::string>, Tallies> lanes_;
  std::array<std::size_t, 8> baseline_statuses_ = {};
  std::size_t vanished_ = 0;
  std::map<std::string, std::size_t> skips_;
  std::unordered_map<std::string, Symptom> symptoms_;  // by effect
  std::unique_ptr<std::FILE, CloseFile> store_;
  std::size_t stored_ = 0;
};

// The order of the entries after `close`.
bool comes_before(const Entry& a, const Entry& b);

// The end of the entries with the suite and implementation of `first`.
template <class Iterator>
Iterator end_of_lane(Iterator first, Iterator last) {
  return std::find_if(first, last, [&](const Entry& entry) { return entry.impl != first->impl; });
}

// A benchmark's id without its size.
std::string benchmark_title(const CaseId& id);

}  // namespace clvet
