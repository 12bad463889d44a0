// Writes the kernel that makes calls. A build costs far more than a launch, so one kernel has the
// calls of many cases, and an argument says which to make.
#pragma once

#include <map>

#include "suites/builtin/calls.hpp"

namespace clvet::builtin_suite {

constexpr const char* calls_kernel = "calls";

// The kernel's arrays. The first four are the operands.
enum class Slot { x, y, z, w, constant_array, returned, stored };

Slot slot_of(const Overload& overload, std::size_t operand);

// What to build a function with.
std::string build_options(const Function& function, const Features& features);

// The kernel takes `which`, then how many calls to make, and then an array for each of its slots.
class Program {
 public:
  Program(const Device& device, const Features& features, const Function& any_function);

  // Both return the value of `which` for the calls. Equal code is written once.
  std::size_t add(const Overload& overload);
  std::size_t add_constants(const Calls& calls);
  // Nothing is added after this.
  void finish();

  const std::string& source() const { return source_; }
  const std::string& options() const { return options_; }
  const std::vector<Slot>& slots() const { return slots_; }
  std::size_t group_size() const { return group_size_; }

 private:
  std::size_t add_function(const Overload& overload, bool has_constants, const std::string& body);

  std::string source_;
  std::string options_;
  std::size_t group_size_;
  std::size_t local_bytes_ = 0;  // for each work-item
  std::vector<Slot> slots_;
  Strings dispatches_;                          // the statement that calls each function
  std::map<std::string, std::size_t> numbers_;  // by the text of the function
};

}  // namespace clvet::builtin_suite
