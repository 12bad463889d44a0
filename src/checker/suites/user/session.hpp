#pragma once

#include "harness/test.hpp"
#include "suites/user/launch.hpp"

namespace clvet::user_suite {

// The launches of one case. They have the same inputs, and its trials share their outcomes.
class Session {
 public:
  // Throws Skip and UsageError, before anything is allocated.
  Session(Case& its_context, const TestFile& file);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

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

  bool is_benchmark() const { return !context.size.empty(); }
  std::string describe() const;

 private:
  std::map<Prefill, Outcome> outcomes_;
};

}  // namespace clvet::user_suite
