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

// Throws Skip if the sizes are beyond the device or the host.
void require_room(const Device& device, const FileProblem& problem);

// Throws BuildError, and UsageError for a kernel that does not take what the file gives it.
cl::Kernel build_kernel(Device& device, const FileProblem& problem, const KernelLaunch& call);

// The size of its reqd_work_group_size attribute, if it has one.
Extents required_group(const Device& device, cl_kernel kernel, std::size_t rank);
// Throws Skip if `local`, or without it the required size, is beyond the kernel's own limit.
void require_kernel_group(const Device& device, cl_kernel kernel, const Extents& local,
                          std::size_t rank);
// A few work-group sizes, far apart, with which the device can run it.
std::vector<Extents> some_groups(const Device& device, cl_kernel kernel, const Extents& global);

}  // namespace clvet::user_suite
