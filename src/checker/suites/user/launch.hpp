#pragma once

#include "suites/user/contents.hpp"
#include "suites/user/kernel.hpp"

namespace clvet::user_suite {

// One way of running a kernel.
struct Run {
  const FileProblem* problem;
  const KernelLaunch* call;
  Prefill prefill = Prefill::positive;
  Extents local = call->local;
};

// What is wrong with one of the slots.
struct Damage {
  std::size_t slot;
  Failure failure;
};

struct Output {
  Array values;
  std::vector<bool> untouched;
};

// What a launch left.
struct Outcome {
  std::optional<Damage> overrun;
  std::optional<Damage> changed_input;
  std::map<std::size_t, Output> outputs;  // by slot
};

// A kernel with its arguments on the device. Any step may throw what `build_kernel` does.
class Launch {
 public:
  Launch(Device& device, const Run& run, const Contents& contents);

  void upload();
  // Builds the kernel on its first call, and returns when the work is complete.
  void launch();
  void download();
  // Moves inputs up and results down, as a user would.
  void round_trip();

  Outcome outcome() const;

 private:
  void bind();

  Device& device_;
  Run run_;
  std::map<std::size_t, GuardedArray> arrays_;  // by slot
  std::vector<cl::Sampler> samplers_;
  cl::Kernel kernel_;
};

}  // namespace clvet::user_suite
