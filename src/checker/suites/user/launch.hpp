#pragma once

#include "suites/user/kernel.hpp"
#include "suites/user/storage.hpp"
#include "suites/user/svm.hpp"

namespace clvet::user_suite {

// One way of making a file's launches.
struct Run {
  const FileProblem* problem;
  const LaunchList* list;
  const Contents* contents;
  Prefill prefill = Prefill::positive;
  std::vector<Extents> groups = {};  // if there are any, one for each launch in place of its own

  // The storage in which a slot's values are once every launch is made.
  std::size_t final_storage(std::size_t slot) const {
    return list->holders[problem->slots[slot].storage];
  }
};

// What is wrong with one of the slots.
struct Damage {
  std::size_t slot;
  Failure failure;
  std::size_t index = 0;  // of a changed value in packed memory
};

struct Output {
  Array values;
  std::vector<bool> untouched;  // whether each still holds the prefill; empty if none had it
  std::size_t length;           // how many elements count
};

// What the launches left.
struct Outcome {
  std::optional<Damage> overrun;
  std::optional<Damage> changed_input;
  std::map<std::size_t, Output> outputs;  // by slot
};

// One Run, as steps of a script. The same steps launch the kernels and become their reproducer.
// Running them may throw what `build_kernel` does.
class Launch {
 public:
  // Adds the steps that build the kernels and make their arguments.
  Launch(Script& script, Run run);

  // Each of these adds steps too. Both forms of `enqueue` wait for the kernels to finish.
  void upload();
  void enqueue();
  void enqueue(std::size_t number);
  void download();
  // All three.
  void run();
  // Moves only inputs up and results down, as a user would.
  void round_trip();

  const Run& how() const { return run_; }
  const std::map<std::size_t, DeviceArray>& arrays() const { return arrays_; }  // by storage
  // Once the steps have run.
  Outcome outcome() const;
  Array values(std::size_t slot) const;

 private:
  // One launch, with all that it passes to the driver. No argument stands for local memory, null
  // or shared virtual memory.
  struct Prepared {
    Term kernel;
    std::vector<std::optional<KernelArgument>> arguments;
    Term offset;
    Term global;
    Term local;
  };

  void add_storage(std::size_t storage);
  DeviceArray& add_array(std::size_t storage, const std::optional<ImageForm>& image);
  void finish_svm();
  bool is_in_svm(std::size_t storage) const { return svm_ && svm_->has(storage); }
  void upload(std::size_t storage, bool with_guards);
  void download(std::size_t storage, bool with_guards);
  Term kernel_of(const KernelLaunch& call);
  Term object_of(std::size_t index);
  std::optional<KernelArgument> argument_of(std::size_t index, const KernelLaunch& call);
  Term choose_group(const Term& kernel);
  const Extents& group_of(std::size_t number) const;
  void set_arguments(std::size_t number);
  void submit(std::size_t number);
  std::optional<Damage> find_change(std::size_t index) const;
  std::vector<bool> find_untouched(std::size_t index) const;

  Script& script_;
  Run run_;
  std::map<std::size_t, DeviceArray> arrays_;
  std::map<std::size_t, PackedContents> packed_;  // by storage
  std::map<std::pair<const Sources*, std::string>, Term> programs_;
  std::map<std::tuple<const Invocation*, std::string, std::string>, Term> kernels_;
  std::map<std::array<std::size_t, 3>, Term> regions_;  // by storage, offset and size
  std::map<std::size_t, Term> objects_;                 // by slot
  std::map<std::pair<std::size_t, Bytes>, Block*> values_;
  std::optional<SvmAllocations> svm_;
  std::vector<Prepared> prepared_;
};

}  // namespace clvet::user_suite
