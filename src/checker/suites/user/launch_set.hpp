#pragma once

#include "harness/test.hpp"
#include "suites/user/launch.hpp"

namespace clvet::user_suite {

// The launches of one case. They have the same inputs, and its trials share their outcomes.
class LaunchSet {
 public:
  // Throws Skip and UsageError, before anything is allocated.
  LaunchSet(Case& its_context, const TestFile& file);
  LaunchSet(const LaunchSet&) = delete;
  LaunchSet& operator=(const LaunchSet&) = delete;

  Case& context;
  const FileProblem problem;
  const std::optional<FileProblem> first_variant;  // unless it is this one
  const Contents contents;

  Run run(Prefill prefill = Prefill::positive) const {
    return {&problem, &problem.subject, prefill};
  }
  Outcome launch(const Run& run) const;
  // Of the first launch of the kernel with this prefill.
  const Outcome& outcome(Prefill prefill = Prefill::positive);

  Run reference_run() const;
  // Sets `reference`, if the file has a reference kernel.
  void launch_reference();
  std::optional<Outcome> reference;

  std::string describe() const;

 private:
  std::map<Prefill, Outcome> outcomes_;
};

}  // namespace clvet::user_suite
