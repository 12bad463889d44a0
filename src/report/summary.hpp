#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "record/run.hpp"
#include "report/terminal.hpp"

namespace clvet {

// The device and the libraries, as a run's first lines.
std::string describe_run(const RunHeader& header);

// What is wrong, a field to a line.
std::string describe_evidence(const Record& record);

// The command that runs this record's case again, as it ran.
std::string rerun_command(const RunHeader& header, const Record& record);

// What a run's records come to, for a terminal.
class Summary {
 public:
  explicit Summary(RunHeader header) : header_(std::move(header)) {}

  void add(const Record& record);

  std::size_t count(Status status) const;
  std::size_t total() const;
  // The records that are not as expected: findings, mended known failures, and our own faults.
  const std::vector<Record>& troubles() const { return troubles_; }

  std::string render(const Style& style) const;

 private:
  using Counts = std::array<std::size_t, status_names.size()>;

  std::string render_troubles(const Style& style) const;
  std::string render_skips() const;
  std::string render_counts() const;
  std::string render_verdict(const Style& style) const;

  RunHeader header_;
  std::map<std::pair<std::string, std::string>, Counts> counts_;  // by suite and implementation
  std::map<std::string, std::size_t> skips_;                      // by reason
  std::size_t known_ = 0;
  std::vector<Record> troubles_;
  std::vector<Record> timed_;
};

}  // namespace clvet
