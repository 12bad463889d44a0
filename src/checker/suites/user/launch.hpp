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

// One Run, as steps of a script. The same steps launch the kernel and become its reproducer.
// Running them may throw what `build_kernel` does.
class Launch {
 public:
  // Adds the steps that build the kernel and give it its arguments.
  Launch(Script& script, const Run& run, const Contents& contents);

  // Each of these adds steps too. `enqueue` waits for the kernel to finish.
  void upload();
  void enqueue();
  void download();
  // All three.
  void run();
  // Moves only inputs up and results down, as a user would.
  void round_trip();

  const DeviceArray& array(std::size_t slot) const { return arrays_.at(slot); }
  // Once the steps have run.
  Outcome outcome() const;

 private:
  void set_argument(cl_uint position, const Slot& slot, std::size_t index);
  Term choose_group();

  Script& script_;
  Run run_;
  std::map<std::size_t, DeviceArray> arrays_;  // by slot
  Term kernel_;
  Term global_;
  Term local_;
};

}  // namespace clvet::user_suite
