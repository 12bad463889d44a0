// Which functions share a kernel.
#pragma once

#include "suites/builtin/program.hpp"

namespace clvet::builtin_suite {

// The number of the batch that has every width of this function and type. It is the same on every
// device.
std::size_t batch_of(const Function& function, const ScalarType& type);

// Whether one call is many instructions, as in most maths functions.
bool is_long_code(const Function& function, const ScalarType& type);

// A kernel, if the calls share one, and the value of its argument `which`.
struct Placement {
  std::shared_ptr<const Program> program;
  std::size_t which = 0;
};

// The kernels of one batch, less what the device lacks. Each is written when it is first needed.
class Batch {
 public:
  Batch(std::size_t number, const Features& features) : number_(number), features_(features) {}

  std::size_t number() const { return number_; }
  // In the kernel of the batch, or else of the function, or else of these calls alone: the first
  // that suits the device and builds.
  Placement placement(Device& device, const Overload& overload, bool has_constants,
                      bool is_isolated);
  // They are the same in every run, so that a driver's cache of programs serves.
  const Calls& constants(const Overload& overload);

 private:
  // A function, a width, and whether the operands are constants.
  using Launch = std::tuple<const Function*, std::size_t, bool>;

  struct SharedKernel {
    std::shared_ptr<Program> program;  // null if the driver refuses it
    std::map<Launch, std::size_t> numbers;
  };

  std::size_t add(Program& program, const Overload& overload, bool has_constants);
  const SharedKernel& shared_kernel(Device& device, const std::vector<const Function*>& rows);

  std::size_t number_;
  const Features& features_;
  std::map<std::vector<const Function*>, SharedKernel> kernels_;
  std::map<std::pair<const Function*, std::size_t>, Calls> constants_;  // by width
};

}  // namespace clvet::builtin_suite
