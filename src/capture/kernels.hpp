// The program's kernels, with the arguments that it has set.
#pragma once

#include "capture/programs.hpp"

namespace clvet::capture {

struct SetArgument {
  enum class Form { unset, value, no_value, svm_pointer };

  Form form = Form::unset;
  std::size_t size = 0;
  std::string bytes = {};

  // What the bytes would be as a handle or a pointer. Null if they have another size.
  void* as_pointer() const;
};

// How many launches of each shape this process has seen, for one kernel of one source.
struct LaunchCounts {
  bool is_wanted;
  bool has_too_many_shapes = false;
  std::unordered_map<std::uint64_t, std::uint64_t> by_shape = {};
  // The keys of some launches that were not kept. Nor will a repeat be, so it needs no lock.
  std::array<std::atomic<std::uint64_t>, 8> passed_over = {};
};

struct Kernel {
  std::string name;
  std::shared_ptr<const Program> program;
  LaunchCounts* counts;
  std::vector<SetArgument> arguments = {};
};

using Kernels = Registry<cl_kernel, Kernel>;
using Samplers = Registry<cl_sampler, bool>;

}  // namespace clvet::capture
