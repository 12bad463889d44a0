// What the page and `compare` make of the records' measurements.
#pragma once

#include <map>

#include "record/record.hpp"

namespace clvet {

// Four digits, or "∞" for the largest double, which stands for infinity in a results file.
std::string format_measured(double value);

// The cases that passed in two runs, but measured clearly more in the second.
class WorsenedMeasurements {
 public:
  void add(const Record& before, const Record& after);

  std::size_t count() const { return count_; }
  // A heading, and then the case of each test that got worse by most. Empty if there is none.
  std::vector<Strings> rows() const;

 private:
  struct Worsened {
    CaseId id;
    double before = 0;
    Measurement after;
    double rise = 0;  // as a share of the limit
    std::size_t cases = 0;
  };

  std::map<std::string, Worsened> by_test_;
  std::size_t count_ = 0;
};

}  // namespace clvet
