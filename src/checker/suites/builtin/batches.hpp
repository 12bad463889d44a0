// Which functions share a kernel.
#pragma once

#include "suites/builtin/program.hpp"

namespace clvet::builtin_suite {

// The number of the batch that has every width of this function and type. It is the same on every
// device.
std::size_t batch_of(const Function& function, const ScalarType& type);

// A kernel, if the calls share one, and the value of its argument `which`.
struct Placement {
  std::shared_ptr<const Program> program;
  std::size_t which = 0;
};

// The kernel of one batch, less what the device lacks.
class Batch {
 public:
  Batch(std::size_t number, const Device& device, const Features& features);

  std::size_t number() const { return number_; }
  Placement placement(const Overload& overload, bool has_constants) const;
  // They are the same in every run, so that a driver's cache of programs serves.
  const Calls& constants(const Overload& overload) const { return *entry(overload).constants; }

 private:
  struct Entry {
    std::size_t with_variables = 0;
    std::size_t with_constants = 0;
    std::optional<Calls> constants;
  };

  const Entry& entry(const Overload& overload) const {
    return entries_.at({overload.function, overload.width});
  }

  std::size_t number_;
  std::shared_ptr<Program> program_;
  std::map<std::pair<const Function*, std::size_t>, Entry> entries_;
};

}  // namespace clvet::builtin_suite
