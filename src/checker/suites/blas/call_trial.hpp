#pragma once

#include "suites/blas/blas_array.hpp"

namespace clvet::blas_suite {

constexpr Bound status_bound = {Basis::spec, "the status codes in clblast_c.h and clBLAS.h"};

// A problem's operands, filled and placed, and the call of a library on them.
class CallTrial : public OperandTrial {
 public:
  std::string describe() const override;
  void upload() override;
  void launch() override;
  void download() override;
  void round_trip() override;
  std::function<void(std::size_t)> burst() override;

 protected:
  CallTrial(Case& context, const BlasProblem& problem);

  // Lets a derived trial change the arguments just before the library gets them.
  virtual void adjust(BlasCall& /*call*/) const {}

  const BlasProblem& problem() const { return problem_; }
  const Conventions& conventions() const { return conventions_; }
  const std::vector<BlasArray>& arrays() const { return arrays_; }
  int status() const { return status_; }
  bool has_event() const { return has_event_; }

  // Before the launch, its `after` is the same as its `before`.
  View view(std::size_t batch) const;
  // Any change to an output, in a call that should have done nothing.
  Verdict judge_unchanged(const Bound& bound) const;
  // A missing event, or outputs that changed after it was complete.
  Verdict judge_event() const;

  // A program that ends in `verdict`. It is empty if `verdict` is, or if the adapter writes none.
  std::string program_with(const std::string& verdict) const;
  // Verdicts for a reproducer. The second tests the first byte that has changed and should not
  // have, and is empty if there is none.
  static std::string c_status_among(const std::vector<int>& statuses);
  std::string c_unchanged(bool outputs_may_change) const;

 private:
  BlasCall make_call() const;

  const Case& context_;
  Library& library_;
  Conventions conventions_;
  BlasProblem problem_;
  Arithmetic arithmetic_;
  std::vector<BlasArray> arrays_;
  std::vector<std::unique_ptr<DeviceCopy>> copies_;  // one for each array, or none
  std::string notes_;
  Launch launch_;
  int status_ = success;
  bool has_event_ = false;
  std::vector<Bytes> at_event_;  // each output's elements, when the event was complete
};

// The routine must give the right values, touch nothing else, and return an event that tells when.
void add_value_trial(Trials& trials, Case& context, const BlasProblem& problem);

// The values that the key `broken` takes: "null_a", "ld_a".
Strings bad_argument_names(const Routine& routine);
// With that argument broken, the routine must return the documented status and change nothing.
void add_error_trial(Trials& trials, Case& context, const BlasProblem& problem);

}  // namespace clvet::blas_suite
