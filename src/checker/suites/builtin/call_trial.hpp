#pragma once

#include "suites/builtin/batches.hpp"
#include "suites/builtin/errors.hpp"

namespace clvet::builtin_suite {

// What a trial of calls is made from.
struct CallProblem {
  Calls calls;
  bool has_constants = false;
  std::optional<Promise> promise = {};  // none for all but the sign of a zero
  Placement shared = {};                // without a program, the calls get a kernel of their own
};

// Makes calls, and judges the lanes that test its promise.
class CallTrial : public ScriptTrial {
 public:
  CallTrial(Case& context, CallProblem problem);

  // It also measures the worst error, and plots the errors if there is a failure.
  Verdict judge(const Bytes* reference) const override;
  // The same calls in a kernel of their own, and then each of a few parts of them.
  Trials smaller() const override;

  struct LaneError {
    std::size_t call;
    std::size_t lane;
    double error;
    double share_of_limit;
  };
  // After a launch: those of the judged lanes whose errors have a meaning.
  std::vector<LaneError> errors() const;

 private:
  void add_launch();
  void look(Mismatches& mismatches, Basis basis) const;

  Case& context_;
  CallProblem problem_;
  Placement placement_;
  const DeviceArray* result_ = nullptr;
  bool has_launched_ = false;
};

}  // namespace clvet::builtin_suite
