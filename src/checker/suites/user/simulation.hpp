// The promise that is checked on Oclgrind, whatever the device.
#pragma once

#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Chooses the sizes that are worth simulating, from every combination of a file's axes.
class SimulatedCases {
 public:
  explicit SimulatedCases(const TestFile& file);

  void offer(const CaseId& id, const FileProblem& problem);
  // For each choice of the other axes, the smallest come first.
  std::vector<CaseId> chosen() const;

 private:
  Strings size_keys_;
  std::map<Strings, std::size_t> places_;  // by the values of the other axes
  std::vector<std::multimap<double, CaseId>> by_cost_;
};

// Adds the options that the simulator's builds need. Throws Skip for a problem that is too large.
void prepare_simulation(const Device& device, FileProblem& problem, bool is_full);

}  // namespace clvet::user_suite
