// A case's arrays as .npy files: for a reference program, and for --save.
#pragma once

#include "suites/user/launch.hpp"

namespace clvet::user_suite {

// Returns what the file's program says that the results must be. Throws UsageError.
Outcome run_reference_program(const FileProblem& problem, const Contents& contents);

// Writes the folders `inputs` and `outputs` in `folder`.
void save_arrays(const std::string& folder, const FileProblem& problem, const Contents& contents,
                 const Outcome& outcome);

}  // namespace clvet::user_suite
