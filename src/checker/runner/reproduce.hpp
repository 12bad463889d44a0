#pragma once

#include "runner/lanes.hpp"

namespace clvet {

struct Reproduction {
  Record record;  // of the smallest form of the failure
  std::string source;
  Recipe recipe;
};

// Leaves the first case of the plan's one test that has a finding. Throws CannotRun if none has.
void narrow_to_a_finding(Plan& plan);

// Of the plan's one case: finds the first trial that fails, shrinks it for as long as it fails in
// the same way, and has it written out. Throws CannotRun if there is no such failure. A generated
// kernel is reduced for up to `seconds_to_reduce`.
Reproduction reproduce(const Plan& plan, double seconds_to_reduce = 0);

}  // namespace clvet
