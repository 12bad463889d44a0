// Known failures, as a text file that people read, edit and keep under version control.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/test.hpp"
#include "record/record.hpp"
#include "record/selector.hpp"

namespace clvet {

// The first of the cases that a merged selector stands for.
CaseId first_case(const std::string& selector);

class Baseline {
 public:
  // "STATUS[,STATUS...] IMPL SELECTOR [# comment]"
  struct Entry {
    std::vector<Status> statuses;
    std::string impl;
    Selector selector;
    Words comments;  // the lines above it, and the end of its own
  };

  Baseline() = default;
  // Throws a UsageError that names the line.
  Baseline(const Suites& suites, const std::string& path);

  // Sets `record.known`.
  void mark(Record& record) const;

  const std::vector<Entry>& entries() const { return entries_; }
  // Those that stand above the version line or below the last entry.
  const Words& loose_comments() const { return loose_comments_; }

 private:
  std::vector<Entry> entries_;
  Words loose_comments_;
};

// Makes a baseline of the findings of one or more runs.
class BaselineWriter {
 public:
  // The old one's comments are kept, above the same cases if those still fail.
  explicit BaselineWriter(Baseline old) : old_(std::move(old)) {}

  void add(const RunHeader& header);
  void add(const Record& record);

  std::size_t size() const;
  std::string text() const;

 private:
  Baseline old_;
  Words devices_;
  std::map<std::pair<std::string, std::string>, std::set<Status>>
      seen_;  // by implementation and id
};

}  // namespace clvet
