// Asks the device's compiler how it lays structures out.
#pragma once

#include "harness/device.hpp"
#include "suites/user/problem.hpp"

namespace clvet::user_suite {

// Gives each structure its size and its fields their places. It leaves them alone if the program
// does not build, which its launch then reports. Throws UsageError for a field that the structure
// lacks, or has in another size.
void apply_layouts(Device& device, FileProblem& problem);

// For each byte of the type that the slot's pointer is declared with, whether it is padding. Empty
// for a plain type, and if the compiler does not tell.
std::vector<bool> find_padding(Device& device, const FileProblem& problem, std::size_t slot);

// The size of a type of the launch's program, if the compiler takes that name.
std::optional<std::size_t> size_of_type(Device& device, const TestFile& file,
                                        const KernelLaunch& call, const std::string& type);

}  // namespace clvet::user_suite
