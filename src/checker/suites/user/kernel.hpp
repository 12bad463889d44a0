// Building a user's kernel, and seeing that the test file fits it and both fit the device.
#pragma once

#include "harness/device.hpp"
#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// The program did not build. It is a finding, since another driver may take it.
struct BuildError : std::exception {
  explicit BuildError(Failure its_failure) : failure(std::move(its_failure)) {}

  Failure failure;
};

// One of a kernel's arguments, as the compiler saw it.
struct DeclaredArgument {
  std::string name;
  std::string type;  // less any pointer
  bool is_pointer;
  bool is_local;
  cl_kernel_arg_access_qualifier access;
};

// Returns nothing if the driver gives no information on arguments.
std::vector<DeclaredArgument> declared_arguments(cl_kernel kernel);

// Throws Skip if the sizes are beyond the device or the host.
void require_room(const Device& device, const FileProblem& problem);

// The program is built once for each set of options, and belongs to the device. `ending` follows
// the user's text. Throws BuildError.
cl_program program_of(Device& device, const TestFile& file, const KernelLaunch& call,
                      const std::string& ending = "");
// The first line of a compiler's log that gives an error.
std::string first_error(const std::string& log);

// Throws BuildError, and UsageError for a kernel that does not take what the file gives it.
cl::Kernel build_kernel(Device& device, const FileProblem& problem, const KernelLaunch& call);

// For an argument whose size the driver refused: throws a UsageError with both sizes.
[[noreturn]] void refuse_size(Device& device, const FileProblem& problem, const KernelLaunch& call,
                              cl_kernel kernel, cl_uint position);

// The size of its reqd_work_group_size attribute, if it has one.
Extents required_group(const Device& device, cl_kernel kernel, std::size_t rank);
// Throws Skip if `local`, or without it the required size, is beyond the kernel's own limit.
void require_kernel_group(const Device& device, cl_kernel kernel, const Extents& local,
                          std::size_t rank);
// A work-group of up to `wanted` work-items with which the device can run it.
Extents group_near(const Device& device, cl_kernel kernel, const Extents& global,
                   std::size_t wanted);

}  // namespace clvet::user_suite
