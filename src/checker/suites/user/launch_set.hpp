#pragma once

#include "harness/test.hpp"
#include "suites/user/kernel_traits.hpp"
#include "suites/user/launch.hpp"

namespace clvet::user_suite {

// Works a case out for its device. Throws Skip and UsageError, before any array is allocated.
FileProblem problem_on_device(const Case& context, const TestFile& file, const Scope& scope);

// A crash or a hang names `stage`.
Outcome launch_once(const Case& context, const Run& run, const Stage& stage = {});

// The launches of one case. They have the same inputs, and its trials share their outcomes.
class LaunchSet {
 public:
  // Throws as problem_on_device does.
  LaunchSet(Case& its_context, const TestFile& file);
  LaunchSet(const LaunchSet&) = delete;
  LaunchSet& operator=(const LaunchSet&) = delete;

  Case& context;
  const FileProblem problem;
  const std::optional<Scope> first_variant;  // unless it is this one
  const std::uint64_t seed;
  const Contents contents;

  Run run(Prefill prefill = Prefill::positive) const {
    return {&problem, &problem.subject, &contents, prefill};
  }
  Outcome launch(const Run& run) const { return launch_once(context, run); }
  // Of the first launch of the kernel with this prefill.
  const Outcome& outcome(Prefill prefill = Prefill::positive);

  // The first variant, on the same inputs wherever it takes arrays of the same size.
  Run first_variant_run();
  Run unoptimized_run();
  const KernelTraits& traits() const;
  // What find_padding gives.
  const std::vector<bool>& padding(std::size_t slot) const;

  Prefill reference_prefill() const;
  Run reference_run() const;
  // Sets `reference`, if the file has a reference kernel or program.
  void launch_reference();
  std::optional<Outcome> reference;

  std::string describe() const;

 private:
  std::map<Prefill, Outcome> outcomes_;
  std::optional<FileProblem> first_problem_;
  Contents first_contents_;
  std::optional<FileProblem> unoptimized_problem_;
  mutable std::optional<KernelTraits> traits_;
  mutable std::map<std::size_t, std::vector<bool>> paddings_;
};

}  // namespace clvet::user_suite
