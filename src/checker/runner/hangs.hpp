// Keeps a driver that hangs again and again from costing a time-out for every case.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "record/record.hpp"

namespace clvet {

// The time-outs of a run. A `runner` is any string that names one implementation on one device.
//
// After three time-outs in a row in one test, every case that has the keys and values common to
// those three is skipped. A later time-out in that test widens the skip to what it has in common
// with them, unless the wider skip would match a case that has finished since. If this happens in
// three tests with no finished case in between, all the runner's remaining cases are skipped.
class Hangs {
 public:
  // Call this after every try at a case.
  void add(const std::string& runner, const Record& record);

  std::optional<std::string> reason_to_skip(const std::string& runner, const CaseId& id) const;
  // How many cases have run out of time since the runner last finished one.
  std::size_t in_a_row(const std::string& runner) const;

 private:
  struct TestState {
    std::vector<Strings> skipped;   // each is the "key=value" parts that a case must have
    std::vector<Strings> finished;  // the cases that have finished since the first skip
    std::vector<Strings> timeouts;  // consecutive time-outs that have not yet led to a skip
    bool were_builds = false;
  };

  struct RunnerState {
    std::map<std::string, TestState, std::less<>> tests;
    std::set<std::string> timeouts;        // the ids of the consecutive time-outs
    std::set<std::string> skipping_tests;  // the tests in which those have led to skips
    bool is_given_up = false;
  };

  // Returns whether more is skipped than before.
  static bool widen(TestState& test, const Strings& hung);

  mutable std::mutex mutex_;
  std::map<std::string, RunnerState> runners_;
  bool has_given_up_ = false;
};

}  // namespace clvet
