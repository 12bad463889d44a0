// Asks the device's compiler how it lays structures out.
#pragma once

#include "harness/device.hpp"
#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Gives each structure its size and its fields their places. It leaves them alone if the program
// does not build, which its launch then reports. Throws UsageError for a field that the structure
// lacks, or has in another size.
void apply_layouts(Device& device, FileProblem& problem);

// The size of a type of the launch's program, if the compiler takes that name.
std::optional<std::size_t> size_of_type(Device& device, const TestFile& file,
                                        const KernelLaunch& call, const std::string& type);

}  // namespace clvet::user_suite
