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
// After three in a row in one test, the cases that have all that those three share are skipped. A
// later one in that test widens this to what it shares with them, unless that would take in a case
// that has been answered since. When three tests come to this in one row, the runner is given up.
class Hangs {
 public:
  // For every try at a case.
  void add(const std::string& runner, const Record& record);

  std::optional<std::string> reason_to_skip(const std::string& runner, const CaseId& id) const;
  // How many cases have run out of time since the runner last answered.
  std::size_t in_a_row(const std::string& runner) const;

 private:
  struct OfTest {
    std::vector<Strings> skipped;   // each is the "key=value" parts that a case must have
    std::vector<Strings> answered;  // since the first was skipped
    std::vector<Strings> row;       // the time-outs that have not yet led to a skip
    bool were_builds = false;
  };

  struct OfRunner {
    std::map<std::string, OfTest, std::less<>> tests;
    std::set<std::string> row;           // ids
    std::set<std::string> tests_in_row;  // those that the row has led to skips in
    bool is_given_up = false;
  };

  // Returns whether more is skipped than before.
  static bool widen(OfTest& test, const Strings& hung);

  mutable std::mutex mutex_;
  std::map<std::string, OfRunner> runners_;
  bool has_given_up_ = false;
};

}  // namespace clvet
