#pragma once

#include "suites/blas/slot.hpp"

namespace clvet::blas_suite {

// A problem's operands, filled and placed, and the call of a library on them.
class CallTrial : public OperandTrial {
 public:
  std::string describe() const override;
  void upload() override;
  void launch() override;
  void download() override;
  void round_trip() override;

 protected:
  CallTrial(Case& context, const BlasProblem& problem);

  // The last word on the arguments.
  virtual void amend(BlasCall& /*call*/) const {}

  const BlasProblem& problem() const { return problem_; }
  const Conventions& conventions() const { return conventions_; }
  const std::vector<Slot>& slots() const { return slots_; }
  int status() const { return status_; }
  bool has_event() const { return has_event_; }

  // Before the launch, its `after` is the same as its `before`.
  View view(std::size_t batch) const;
  // Any change to an output, in a call that should have done nothing.
  Verdict judge_unchanged(const Bound& bound) const;
  // A missing event, or outputs that changed after it was complete.
  Verdict judge_event() const;

  // A reproducer that ends in `verdict`. Empty if that is, or if the library has none.
  std::string program_with(const std::string& verdict) const;

 private:
  BlasCall make_call() const;
  void look_at_outputs();

  const Case& context_;
  Library& library_;
  Conventions conventions_;
  BlasProblem problem_;
  Arithmetic arithmetic_;
  std::vector<Slot> slots_;
  std::vector<std::unique_ptr<Mirror>> mirrors_;  // one for each slot, or none
  std::string notes_;
  Launch launch_;
  int status_ = success;
  bool has_event_ = false;
  std::vector<Bytes> at_event_;  // each output's elements, when the event was complete
};

}  // namespace clvet::blas_suite
