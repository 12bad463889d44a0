#pragma once

#include "runner/lanes.hpp"

namespace clvet {

struct Reproduction {
  Record record;  // of the smallest form of the failure
  std::string source;
  Recipe recipe;
};

// Of the plan's one case: finds the first trial that fails, shrinks it for as long as it fails in
// the same way, and has it written out. Throws CannotRun if there is no such failure.
Reproduction reproduce(const Plan& plan);

}  // namespace clvet
